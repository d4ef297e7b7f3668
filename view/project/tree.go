package project

import (
	"math"
	"slices"

	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/simd"
)

// theta is Barnes and Hut's: a box counts as one point where its diagonal is
// below this share of its distance.
const theta = 0.9

// partySize is the most points that share one walk down the tree.
const partySize = 6 * simd.GroupSize

// tree is a k-d tree whose leaves are groups for the kernel.
type tree struct {
	points  []placed    // in the order of the leaves
	nodes   []node      // each followed by its first half, and then by its second
	parties []int32     // the highest nodes of up to partySize
	masses  []simd.Quad // points, as the kernel takes them
}

type placed struct {
	at [2]float32
	id uint32
}

type node struct {
	centre    simd.Quad // x, y, the number of points, and the squared diagonal over theta²
	low, high [2]float32
	from, to  int32 // in points
	after     int32 // the first node that is not below this
}

func newTree(n int) *tree {
	t := &tree{points: make([]placed, n), masses: make([]simd.Quad, n)}
	for i := range t.points {
		t.points[i].id = uint32(i)
	}
	t.grow(0, int32(n))
	for i := int32(0); int(i) < len(t.nodes); i++ {
		if n := t.nodes[i]; n.to-n.from <= partySize {
			t.parties, i = append(t.parties, i), n.after-1
		}
	}
	return t
}

func (t *tree) grow(from, to int32) {
	i := len(t.nodes)
	t.nodes = append(t.nodes, node{from: from, to: to})
	if groups := (to - from + simd.GroupSize - 1) / simd.GroupSize; groups > 1 {
		t.grow(from, from+groups/2*simd.GroupSize)
		t.grow(from+groups/2*simd.GroupSize, to)
	}
	t.nodes[i].after = int32(len(t.nodes))
}

func (t *tree) isLeaf(i int32) bool { return t.nodes[i].after == i+1 }

// update takes the points' new places. Without resort they stay in their leaves,
// which makes the boxes a little larger than they need be.
func (t *tree) update(places []Point, resort bool) {
	for i := range t.points {
		p := places[t.points[i].id]
		t.points[i].at = [2]float32{p.X, p.Y}
	}
	if resort {
		t.split(0)
	}
	for i, p := range t.points {
		t.masses[i] = simd.Quad{p.at[0], p.at[1], 1}
	}
	for i := int32(len(t.nodes)) - 1; i >= 0; i-- {
		t.measure(i)
	}
}

// split puts the lower points, along the node's longer side, into its first half.
func (t *tree) split(i int32) {
	if t.isLeaf(i) {
		return
	}
	n := &t.nodes[i]
	t.bound(n)
	axis := 0
	if n.high[1]-n.low[1] > n.high[0]-n.low[0] {
		axis = 1
	}
	partition(t.points[n.from:n.to], int(t.nodes[i+1].to-n.from), axis)
	halves := [2]int32{i + 1, t.nodes[i+1].after}
	if i == 0 {
		parallel.For(0, 2, func(_, half int) { t.split(halves[half]) })
		return
	}
	t.split(halves[0])
	t.split(halves[1])
}

// partition moves the k lowest points to the front, by Hoare's selection.
func partition(points []placed, k, axis int) {
	axis &= 1
	for low, high := 0, len(points)-1; low < high; {
		pivot, i, j := points[k].at[axis], low, high
		for i <= j {
			for points[i].at[axis] < pivot {
				i++
			}
			for points[j].at[axis] > pivot {
				j--
			}
			if i <= j {
				points[i], points[j] = points[j], points[i]
				i, j = i+1, j-1
			}
		}
		if j < k {
			low = i
		}
		if k < i {
			high = j
		}
	}
}

// bound sets a node's box and centre from its points.
func (t *tree) bound(n *node) {
	points := t.points[n.from:n.to]
	left, top := points[0].at[0], points[0].at[1]
	right, bottom := left, top
	var x, y float32
	for _, p := range points {
		left, right, x = min(left, p.at[0]), max(right, p.at[0]), x+p.at[0]
		top, bottom, y = min(top, p.at[1]), max(bottom, p.at[1]), y+p.at[1]
	}
	count := float32(len(points))
	n.low, n.high, n.centre = [2]float32{left, top}, [2]float32{right, bottom}, simd.Quad{x / count, y / count, count}
}

func (t *tree) measure(i int32) {
	n := &t.nodes[i]
	if t.isLeaf(i) {
		t.bound(n)
	} else {
		a, b := &t.nodes[i+1], &t.nodes[t.nodes[i+1].after]
		n.centre[2] = a.centre[2] + b.centre[2]
		for k := range 2 {
			n.low[k], n.high[k] = min(a.low[k], b.low[k]), max(a.high[k], b.high[k])
			n.centre[k] = (a.centre[k]*a.centre[2] + b.centre[k]*b.centre[2]) / n.centre[2]
		}
	}
	width, height := n.high[0]-n.low[0], n.high[1]-n.low[1]
	n.centre[3] = (width*width + height*height) / (theta * theta)
}

// sources appends what repels a party: far boxes as their centres, and near points.
func (t *tree) sources(out []simd.Quad, party *node) []simd.Quad {
	// The kernel is flat within a distance of 1, so a box well below that is small anywhere.
	const flat = 0.1
	low, high := party.low, party.high
	for i := int32(0); int(i) < len(t.nodes); {
		n := &t.nodes[i]
		dx, dy := gap(n.centre[0], low[0], high[0]), gap(n.centre[1], low[1], high[1])
		switch {
		case n.centre[3] < dx*dx+dy*dy+flat:
			out, i = append(out, n.centre), n.after
		case n.after == i+1:
			out = append(out, t.masses[n.from:n.to]...)
			fallthrough
		default:
			i++
		}
	}
	return out
}

// gap returns the distance of x from an interval, without a branch.
func gap(x, low, high float32) float32 { return (abs(x-low) + abs(x-high) - (high - low)) / 2 }

func abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }

// repel sets each point's unnormalised force, and returns Z = Σ 1/(1 + d²) over all pairs.
func (t *tree) repel(forces []Point) (z float64) {
	const piece = 16
	sums := make([]float64, (len(t.parties)+piece-1)/piece)
	parallel.Ranges(0, len(t.parties), piece, func(_, from, to int) {
		var (
			g       simd.Group
			sources = make([]simd.Quad, 0, 2048)
			sum     float64
		)
		for _, party := range t.parties[from:to] {
			n := &t.nodes[party]
			sources = t.sources(sources[:0], n)
			for points := range slices.Chunk(t.points[n.from:n.to], simd.GroupSize) {
				for i, p := range points {
					g.X[i], g.Y[i] = p.at[0], p.at[1]
				}
				g.Repel(sources)
				for i, p := range points {
					forces[p.id], sum = Point{g.ForceX[i], g.ForceY[i]}, sum+float64(g.Sum[i])-1 // less itself
				}
			}
		}
		sums[from/piece] = sum
	})
	for _, sum := range sums {
		z += sum
	}
	return z
}
