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

// batchSize is the most points that share one walk down the tree.
const batchSize = 6 * simd.GroupSize

// tree is a k-d tree whose leaves are groups for the kernel.
type tree struct {
	points  []treePoint // in the order of the leaves
	nodes   []node      // each followed by its first half, and then by its second
	batches []int32     // the highest nodes of up to batchSize
	masses  []simd.Quad // points, as the kernel takes them
}

type treePoint struct {
	at [2]float32
	id uint32
}

// The last two numbers of a node's centre.
const (
	mass = 2 // the number of points
	far  = 3 // the squared distance beyond which the node counts as one point: (diagonal/theta)²
)

type node struct {
	centre    simd.Quad // x, y, mass and far
	low, high [2]float32
	from, to  int32 // in points
	after     int32 // the first node that is not below this
}

func newTree(n int) *tree {
	t := &tree{points: make([]treePoint, n), masses: make([]simd.Quad, n)}
	for i := range t.points {
		t.points[i].id = uint32(i)
	}
	t.grow(0, int32(n))
	for i := int32(0); int(i) < len(t.nodes); i++ {
		if n := t.nodes[i]; n.to-n.from <= batchSize {
			t.batches = append(t.batches, i)
			i = n.after - 1
		}
	}
	return t
}

// grow adds the nodes of points [from, to). All leaves but the last are whole groups.
func (t *tree) grow(from, to int32) {
	i := len(t.nodes)
	t.nodes = append(t.nodes, node{from: from, to: to})
	if groups := (to - from + simd.GroupSize - 1) / simd.GroupSize; groups > 1 {
		middle := from + groups/2*simd.GroupSize
		t.grow(from, middle)
		t.grow(middle, to)
	}
	t.nodes[i].after = int32(len(t.nodes))
}

func (t *tree) isLeaf(i int32) bool { return t.nodes[i].after == i+1 }

// update takes the points' new places. Without rebuild they stay in their leaves,
// which makes the boxes a little larger than they need be.
func (t *tree) update(places []Point, rebuild bool) {
	for i := range t.points {
		p := places[t.points[i].id]
		t.points[i].at = [2]float32{p.X, p.Y}
	}
	if rebuild {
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
func partition(points []treePoint, k, axis int) {
	axis &= 1 // spares the bounds checks
	for low, high := 0, len(points)-1; low < high; {
		pivot := points[k].at[axis]
		i, j := low, high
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
		left, right = min(left, p.at[0]), max(right, p.at[0])
		top, bottom = min(top, p.at[1]), max(bottom, p.at[1])
		x += p.at[0]
		y += p.at[1]
	}
	count := float32(len(points))
	n.low, n.high = [2]float32{left, top}, [2]float32{right, bottom}
	n.centre = simd.Quad{x / count, y / count, count}
}

// measure sets a node's box and centre, from its halves if it has them.
func (t *tree) measure(i int32) {
	n := &t.nodes[i]
	if t.isLeaf(i) {
		t.bound(n)
	} else {
		a, b := &t.nodes[i+1], &t.nodes[t.nodes[i+1].after]
		n.centre[mass] = a.centre[mass] + b.centre[mass]
		for k := range 2 {
			n.low[k], n.high[k] = min(a.low[k], b.low[k]), max(a.high[k], b.high[k])
			n.centre[k] = (a.centre[k]*a.centre[mass] + b.centre[k]*b.centre[mass]) / n.centre[mass]
		}
	}
	width, height := n.high[0]-n.low[0], n.high[1]-n.low[1]
	n.centre[far] = (width*width + height*height) / (theta * theta)
}

// sources appends what repels a batch: far boxes as their centres, and near points.
func (t *tree) sources(out []simd.Quad, batch *node) []simd.Quad {
	// The kernel is flat within a distance of 1, so a box well below that is small anywhere.
	const flat = 0.1
	low, high := batch.low, batch.high
	for i := int32(0); int(i) < len(t.nodes); {
		n := &t.nodes[i]
		dx, dy := gap(n.centre[0], low[0], high[0]), gap(n.centre[1], low[1], high[1])
		switch {
		case n.centre[far] < dx*dx+dy*dy+flat:
			out = append(out, n.centre)
			i = n.after
		case n.after == i+1: // a leaf
			out = append(out, t.masses[n.from:n.to]...)
			i++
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
	sums := make([]float64, (len(t.batches)+piece-1)/piece)
	parallel.Ranges(0, len(t.batches), piece, func(_, from, to int) {
		var (
			g       simd.Group
			sources = make([]simd.Quad, 0, 2048)
			sum     float64
		)
		for _, batch := range t.batches[from:to] {
			n := &t.nodes[batch]
			sources = t.sources(sources[:0], n)
			for points := range slices.Chunk(t.points[n.from:n.to], simd.GroupSize) {
				for i, p := range points {
					g.X[i], g.Y[i] = p.at[0], p.at[1]
				}
				g.Repel(sources)
				for i, p := range points {
					forces[p.id] = Point{g.ForceX[i], g.ForceY[i]}
					sum += float64(g.Sum[i]) - 1 // less itself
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
