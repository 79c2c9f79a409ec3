import { Page } from "../ui";

export default function PanelView() {
  return <Page title="Panel">{null}</Page>;
}
