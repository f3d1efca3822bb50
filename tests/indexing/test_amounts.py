def test_an_index_keeps_each_bills_total_with_its_line(indexed):
    library = indexed(
        {
            "a.txt": "Invoice 1\nSubtotal 100.00\nVAT 20.00\nTotal £120.00",
            "b.txt": "Credit note 2\nTotal £20.50",
            "c.txt": "Receipt\nTotal $7.00",
            "d.txt": "Quotation\nTotal £900.00",
        }
    )
    listed = library.list(sum=True, sort="name")
    assert listed["sums"] == {"$": "7.00", "GBP": "99.50", "no_amount": 1}
    first = listed["rows"][0]
    assert (first["amount_line"], first["amount_where"]) == ("Total £120.00", "line 4")
