import { dtText } from "../numbers";
import type { Run } from "./run";

/** The command line that prints the same run. Its words need no quoting in any shell. */
export function commandFor({ pose, settings, lanes, lastStep }: Run): string {
    const set = Object.entries(pose.set).map(([name, value]) => `${name}=${value}`);
    return [
        `stepbench run ${pose.problem}`,
        `--method ${lanes.map((lane) => lane.method.name).join(",")}`,
        `--dt ${dtText(settings.dt)} --steps ${lastStep}`,
        `--set ${set.join(",")}`,
        ...(pose.impact ? [`--impact ${pose.impact}`] : []),
        ...(pose.snap ? [`--snap ${pose.snap}`] : []),
        ...Object.entries(pose.vary ?? {}).map(([name, values]) => `--vary ${name}=${values.join(",")}`),
    ].join(" ");
}
