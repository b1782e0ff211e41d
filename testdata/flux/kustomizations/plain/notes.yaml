todo: nothing
