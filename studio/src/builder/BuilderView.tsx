import { Page } from "../ui";

export default function BuilderView() {
  return <Page title="Builder">{null}</Page>;
}
