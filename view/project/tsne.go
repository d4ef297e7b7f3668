package project

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/wordloom/wordloom/internal/matrix"
	"github.com/wordloom/wordloom/internal/random"
)

const (
	defaultPerplexity = 20
	maxPerplexity     = 500
)

// TSNEConfig holds the options of [Space.TSNE]. A zero field takes its default.
type TSNEConfig struct {
	// Perplexity is about how many neighbours each word tries to stay with, by default 20.
	Perplexity float64
	Seed       uint64
	// Progress gets the share that is done and the map so far, which it must not keep.
	Progress func(done float64, points []Point)
}

// Validate reports an option that is out of range.
func (c TSNEConfig) Validate() error {
	if p := cmp.Or(c.Perplexity, defaultPerplexity); !(p >= 1 && p <= maxPerplexity) {
		return fmt.Errorf("`perplexity` is %v, but must be from 1 to %d", p, maxPerplexity)
	}
	return nil
}

// The descent first exaggerates attraction, which settles the large shapes.
const (
	earlySteps, steps = 120, 620
	exaggeration      = 12
	momentum          = 0.8
	maxMove           = 5
	// The tree is rebuilt, and progress is reported, once in so many steps.
	rebuildEvery = 5
)

// CheckTSNE reports at once whether [Space.TSNE] would refuse its options, or lack the memory.
func (s *Space) CheckTSNE(cfg TSNEConfig) error {
	if err := cfg.Validate(); err != nil {
		return err
	}
	// The graph copies the vectors twice, and each neighbour is in a list and in three matrices.
	n := len(s.Words)
	neighbours := min(n, int(2*cmp.Or(cfg.Perplexity, defaultPerplexity)))
	return mapOf(n).Need(uint64(8*len(s.rows.Data) + n*(48*neighbours+400)))
}

// TSNE returns a map that keeps neighbours together (van der Maaten and Hinton
// 2008). It starts from the PCA, and its time grows about as the words do.
func (s *Space) TSNE(ctx context.Context, cfg TSNEConfig) ([]Point, error) {
	if err := s.CheckTSNE(cfg); err != nil {
		return nil, err
	}
	n := len(s.Words)
	if n < 4 { // they lie in a plane
		return s.PCA(), nil
	}
	p, order, err := s.affinities(ctx, cmp.Or(cfg.Perplexity, defaultPerplexity), cfg.Seed)
	if err != nil {
		return nil, err
	}
	points := s.PCA()
	start := make([]Point, n)
	for i, word := range order {
		start[i] = points[word]
	}
	d := newDescent(p, start, cfg.Seed)
	for step := range steps {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		d.tree.update(d.points, step%rebuildEvery == 0)
		if step < earlySteps {
			d.step(exaggeration)
		} else {
			d.step(1)
		}
		if (step+1)%rebuildEvery != 0 {
			continue
		}
		for i, word := range order {
			points[word] = d.points[i]
		}
		if cfg.Progress != nil {
			cfg.Progress(float64(step+1)/steps, points)
		}
	}
	return points, nil
}

// descent is gradient descent on KL(P‖Q), with Q ∝ 1/(1 + d²) for points at distance d.
type descent struct {
	p            *matrix.Sparse
	tree         *tree
	points, next []Point
	// For each point: its repulsion times Z, its last move, and the factors of its rate.
	forces, moves, gains []Point
}

// newDescent shrinks start to a deviation of 0.01, and shakes it so that identical words can part.
func newDescent(p *matrix.Sparse, start []Point, seed uint64) *descent {
	n := len(start)
	d := &descent{
		p: p, tree: newTree(n), points: start, next: make([]Point, n),
		forces: make([]Point, n), moves: make([]Point, n), gains: slices.Repeat([]Point{{1, 1}}, n),
	}
	variance := 1e-12
	for _, point := range start {
		variance += float64(point.X*point.X) / float64(n)
	}
	scale := float32(0.01 / math.Sqrt(variance))
	const jitter = 1e-13 // times a random int32
	noise := random.New(seed)
	for i, point := range start {
		bits := noise.At(uint64(i))
		d.points[i].X = scale*point.X + jitter*float32(int32(bits))
		d.points[i].Y = scale*point.Y + jitter*float32(int32(bits>>32))
	}
	return d
}

// attraction returns Σⱼ pᵢⱼ·(yᵢ − yⱼ)/(1 + d²) over a word's neighbours.
func (d *descent) attraction(i int) (pull Point) {
	points, here := d.points, d.points[i]
	neighbours, weights := d.p.Row(i)
	weights = weights[:len(neighbours)]
	for k, j := range neighbours {
		dx, dy := here.X-points[j].X, here.Y-points[j].Y
		w := weights[k] / (1 + dx*dx + dy*dy)
		pull.X += w * dx
		pull.Y += w * dy
	}
	return pull
}

// step goes down a quarter of the gradient, exaggerate·attraction − force/Z, at
// the rate n/exaggerate of Belkina et al. (2019).
func (d *descent) step(exaggerate float32) {
	perZ := float32(1 / max(1e-9, d.tree.repel(d.forces)))
	rate := float32(len(d.points)) / exaggerate
	d.p.EachRow(0, func(i int) {
		pull := d.attraction(i)
		move, gain := &d.moves[i], &d.gains[i]
		move.X, gain.X = adapt(move.X, gain.X, rate*(exaggerate*pull.X-perZ*d.forces[i].X))
		move.Y, gain.Y = adapt(move.Y, gain.Y, rate*(exaggerate*pull.Y-perZ*d.forces[i].Y))
		d.next[i] = Point{d.points[i].X + move.X, d.points[i].Y + move.Y}
	})
	d.points, d.next = d.next, d.points
}

// adapt returns a coordinate's next move and gain. The gain grows while the
// coordinate keeps its direction (Jacobs 1988).
func adapt(move, gain, slope float32) (nextMove, nextGain float32) {
	if move*slope < 0 {
		gain += 0.2
	} else {
		gain = 0.8*gain + 0.01
	}
	return max(-maxMove, min(maxMove, momentum*move-gain*slope)), gain
}
