{one: a, two: a, three: a, four: a}
