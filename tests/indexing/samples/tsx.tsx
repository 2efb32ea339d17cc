import React, { useState } from "react";
import { Row } from "./Row";

export interface Props {
  orders: Order[];
  onPick(order: Order): void;
}

type Filter = "hidden" | "all";

const EMPTY = <p className="hidden">hidden</p>;

/** Lists the orders. */
export function Orders({ orders, onPick }: Props): JSX.Element {
  const [hidden, setFilter] = useState<Filter>("hidden");
  const pick = (order: Order) => onPick(order);
  return (
    <ul title={hidden}>
      {/* TODO: show an empty state */}
      {orders.map((order) => (
        <Row key={order.id} onClick={pick} />
      ))}
    </ul>
  );
}

export const Badge: React.FC<Props> = (props) => <ui.Label>{process.env.BRAND}</ui.Label>;

export const Memoized = React.memo(() => <b>hidden</b>);

export class Boundary extends React.Component<Props> {
  state = { label: "hidden" };

  render() {
    return <a href="/hidden">{cache.get("/hidden")}</a>;
  }
}

export default () => <Orders orders={[]} />;

test("shows a row", () => {
  render(<Orders />);
});
