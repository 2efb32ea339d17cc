-- A remark from hidden places.
/* And one that spans lines,
   with a word from hidden places. */
CREATE TABLE IF NOT EXISTS "shop"."orders" (
    hidden text DEFAULT 'taken from hidden',
    buyer integer REFERENCES buyers (id) ON UPDATE CASCADE
);

create unique index orders_by_buyer on orders (buyer);

CREATE OR REPLACE VIEW recent AS
WITH hidden AS (SELECT * FROM order_lines)
SELECT extract(year FROM hidden_at) FROM hidden JOIN carts USING (id);

CREATE PROCEDURE close_day() AS 'hidden';

-- TODO: seed less
INSERT INTO flags VALUES ('hidden');
ALTER TABLE `users` ADD COLUMN hidden text;
