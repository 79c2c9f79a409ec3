import { Page } from "../ui";

export default function CompanyView() {
  return <Page title="Company">{null}</Page>;
}
