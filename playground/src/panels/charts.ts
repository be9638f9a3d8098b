import { drawEnergyChart, drawErrorChart } from "../draw/chart";
import { drawCostChart } from "../draw/cost-chart";
import { Pen } from "../draw/pen";
import { STUDY_ALLOWANCE, Task } from "../engine/work";
import { readable } from "../numbers";
import { measureCosts, type Costs } from "../run/cost";
import type { Player } from "../run/player";
import type { Settings } from "../run/settings";
import { byId, part, setText, type Refresh } from "./dom";

function withUnit(caption: string, unit: string): string {
    return unit ? `${caption}, ${unit}` : caption;
}

/** For a screen reader. */
function described({ curves }: Costs): string {
    const marks = curves.flatMap(({ lane, points }) =>
        points
            .filter(({ isCurrent }) => isCurrent)
            .map(({ error, evaluations }) => `${lane.name}: ${readable(error, 4)} for ${readable(evaluations, 6)}`),
    );
    return ["Largest error against force evaluations", ...marks].join("; ");
}

function costChart(player: Player, redraw: () => void): Refresh {
    const canvas = byId("cost-chart", HTMLCanvasElement);
    let study: { settings: Settings; task: Task<Costs> } | undefined;
    let costs: Costs | undefined;
    return () => {
        const { run, settings } = player;
        if (study?.settings !== settings && !player.behind) {
            study?.task.cancel();
            study = { settings, task: new Task(measureCosts(run)) };
        }
        // The last chart stays, faded, until the next is whole.
        const isDone = study?.settings === settings && study.task.proceed(STUDY_ALLOWANCE);
        if (isDone) costs = study?.task.result;
        else redraw();
        canvas.setAttribute("aria-busy", String(!isDone));
        if (!costs) return;
        const until = isDone && costs.end < run.end ? `, to t = ${readable(costs.end)}` : "";
        setText(part("cost-caption"), `largest error against force evaluations${until}; the marks are this step`);
        canvas.setAttribute("aria-label", described(costs));
        drawCostChart(new Pen(canvas), costs);
    };
}

export function charts(player: Player, redraw: () => void): Refresh {
    const refreshCosts = costChart(player, redraw);
    return () => {
        const { run } = player;
        const { units, system } = run.settings.scene;
        const several = run.truth.now.length > 1;
        const distance = system
            ? "distance from the grey path"
            : `${several ? "largest " : ""}distance from the true position`;
        setText(part("error-caption"), withUnit(distance, units.length));
        drawErrorChart(new Pen(byId("error-chart", HTMLCanvasElement)), run);

        const drawn = drawEnergyChart(new Pen(byId("energy-chart", HTMLCanvasElement)), run);
        const whole = system ? "against time" : `${several ? "mean " : ""}kinetic plus potential`;
        const caption = withUnit(drawn === "energy" ? whole : "change since the start", units.energy);
        setText(part("energy-title"), run.pose.shown?.energy ?? "Energy");
        const key = drawn === "changes" ? "; each to its own scale" : system ? "" : "; grey is true";
        setText(part("energy-caption"), caption + key);
        refreshCosts();
    };
}
