import { drawEnergyChart, drawErrorChart } from "../draw/chart";
import { Pen } from "../draw/pen";
import type { Player } from "../run/player";
import { byId, part, setText, type Refresh } from "./dom";

export function charts(player: Player): Refresh {
    return () => {
        const { run } = player;
        const { units } = run.settings.scene;
        const several = run.truth.now.length > 1;
        setText(part("error-caption"), `${several ? "largest " : ""}distance from the true position, ${units.length}`);
        setText(
            part("energy-caption"),
            `${several ? "mean " : ""}kinetic plus potential, ${units.energy}; grey is true`,
        );
        drawErrorChart(new Pen(byId("error-chart", HTMLCanvasElement)), run);
        drawEnergyChart(new Pen(byId("energy-chart", HTMLCanvasElement)), run);
    };
}
