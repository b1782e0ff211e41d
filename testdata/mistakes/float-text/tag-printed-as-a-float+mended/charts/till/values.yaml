tag: old
