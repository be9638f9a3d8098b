// The command lines that print the same run, and the files that they read.
import { OWN } from "../engine/methods";
import { dtText } from "../numbers";
import { movedSettings } from "../scenes/system";
import type { Run } from "./run";
import { AdaptiveTrack } from "./track";

const METHOD_FILE = `${OWN}.ini`;
const SYSTEM_FILE = "my-system.ini";
/** As a share of the motion. The command line refuses a reference that is less sure than this. */
const LARGEST_UNCERTAINTY = 1e-6;

export function filesOf({ settings: { own, scene } }: Run): { name: string; text: string }[] {
    return [
        ...(scene.system ? [{ name: SYSTEM_FILE, text: scene.system.text }] : []),
        ...(own ? [{ name: METHOD_FILE, text: own.text }] : []),
    ];
}

/** Only where the command would not choose the page's true motion by itself. */
function referenceOption({ settings, path, race }: Run): string[] {
    if (path.end || path.uncertaintyAt(Infinity) > LARGEST_UNCERTAINTY * path.extent) return ["--reference none"];
    const has = (name: string): boolean => settings.scene.system?.has.has(name) ?? false;
    if (race.hasClosedForm) return has("reference") ? ["--reference analytic"] : [];
    return has("reference") || has("exact") ? ["--reference gsl"] : [];
}

function problemOptions({ pose, settings }: Run): string[] {
    const set = (pose.model ? movedSettings(settings) : Object.entries(pose.set)).map((pair) => pair.join("=")).join();
    return [
        // The engine has checked a student's names, so the prime of a velocity is all that a shell could misread.
        ...(set ? [set.includes("'") ? `--set "${set}"` : `--set ${set}`] : []),
        ...(pose.impact ? [`--impact ${pose.impact}`] : []),
        ...(pose.snap ? [`--snap ${pose.snap}`] : []),
        ...Object.entries(pose.vary ?? {}).map(([name, values]) => `--vary ${name}=${values.join(",")}`),
    ];
}

/** One line for the fixed steps, and one for an adaptive run. */
export function commandFor(run: Run): string {
    const command = (methods: string, steps: string): string =>
        [`stepbench run ${run.pose.model ? SYSTEM_FILE : run.pose.problem} --method ${methods}`, steps]
            .concat(problemOptions(run), referenceOption(run))
            .join(" ");
    // If all are left out, the command says why.
    const entered = run.lanes.filter(({ place }) => place !== undefined);
    const words = (entered.length > 0 ? entered : run.lanes).map(({ method: { id } }) =>
        id === OWN ? METHOD_FILE : id,
    );
    return [
        command(words.join(","), `--dt ${dtText(run.settings.dt)} --steps ${run.lastStep}`),
        ...run.lanes.flatMap(({ method, track }) =>
            track instanceof AdaptiveTrack ? command(method.id, `--rtol ${track.rtol} --t-end ${run.end}`) : [],
        ),
    ].join("\n");
}
