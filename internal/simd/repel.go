package simd

// GroupSize is the number of points in a [Group].
const GroupSize = lineFloats

// Group is some points in the plane, and what [Group.Repel] finds for each.
type Group struct{ X, Y, ForceX, ForceY, Sum [GroupSize]float32 }

// Repel takes sources as x, y and mass. With d the way from a source to a point
// and q = 1/(1 + |d|²), it sets Sum to Σ mass·q and the force to Σ mass·q²·d.
func (g *Group) Repel(sources []Quad) { active.repel(g, sources, 1) }

func repelGo(g *Group, sources []Quad, one float32) {
	for i := range GroupSize {
		var x, y, sum float32
		for _, s := range sources {
			dx, dy := g.X[i]-s[0], g.Y[i]-s[1]
			q := one / (one + dx*dx + dy*dy)
			mass := s[2]
			x += mass * q * q * dx
			y += mass * q * q * dy
			sum += mass * q
		}
		g.ForceX[i], g.ForceY[i], g.Sum[i] = x, y, sum
	}
}
