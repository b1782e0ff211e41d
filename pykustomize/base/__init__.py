"""What every part uses: places, records, field paths, tree walks and reports."""
