{one: d, three: d}
