{two: c, three: c}
