#!/bin/sh
# An in-house tool whose failures have no alarm word, and whose routine lines are full of them.
echo "schemactl 2.4, database: shop"
for step in $(seq 101 160); do
    if [ "$step" = 137 ]; then
        echo "HALT 0${step}_split_address.sql"
        echo "  statement: ALTER TABLE customer DROP COLUMN address"
        echo "  because: view shipping_label depends on it"
    else
        echo "applied 0${step}_change.sql (on error: roll back, on timeout: retry)"
    fi
done
echo "59 applied, 1 halted"
exit 3
