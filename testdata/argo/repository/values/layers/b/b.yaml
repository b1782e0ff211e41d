{two: b, three: b, four: b}
