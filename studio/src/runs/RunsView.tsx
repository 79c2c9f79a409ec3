import { Page } from "../ui";

export default function RunsView() {
  return <Page title="Runs">{null}</Page>;
}
