# Writes orders.csv and customers.csv, each large enough for several pieces, with bad rows, nulls and repeated keys.
BEGIN {
  print "id;customer;product;qty;price;day" >"orders.csv"
  for (i = 1; i <= 9000; i++) {
    qty = i % 1300 == 0 ? "many" : i % 7
    customer = i % 501 == 0 ? "" : i * 7919 % 6007
    printf "%d;%s;%s%d;%s;%d.%02d;2024-%02d-%02d\n", i, customer, i % 3 ? "bolt" : "BOLT", i * 31 % 211, qty, i % 97, i % 100, i % 12 + 1, i % 28 + 1 >"orders.csv"
  }
  print "id;name" >"customers.csv"
  for (i = 1; i <= 8000; i++)
    printf "%s;customer number %d\n", i % 3001 == 0 ? "none" : i == 77 ? "" : i * 13 % 5000, i >"customers.csv"
}
