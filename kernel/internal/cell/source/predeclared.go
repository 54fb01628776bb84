package source

// NotePredeclared records that the name at the offset meant a built-in or a package when the cell ran.
func (c *Cell) NotePredeclared(offset int) {
	if c.predeclared == nil {
		c.predeclared = map[int]bool{}
	}
	c.predeclared[offset] = true
}

// Predeclared reports whether NotePredeclared recorded the place.
func (p Place) Predeclared() bool { return p.Cell != nil && p.Cell.predeclared[p.Offset] }
