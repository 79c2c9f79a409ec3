import { Page } from "../ui";

export default function PortfolioView() {
  return <Page title="Portfolio">{null}</Page>;
}
