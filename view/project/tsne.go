package project

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/wordloom/wordloom/internal/matrix"
	"github.com/wordloom/wordloom/internal/random"
)

// Defaults and limits of [TSNEConfig].
const (
	DefaultPerplexity = 20
	MaxPerplexity     = 500
)

// TSNEConfig holds the options of [Space.TSNE]. A zero field takes its default.
type TSNEConfig struct {
	// Perplexity is about how many neighbours each word tries to stay with.
	Perplexity float64
	Seed       uint64
	// Progress gets the share that is done and the map so far, which it must not keep.
	Progress func(done float64, points []Point)
}

// Validate reports an option that is out of range.
func (c TSNEConfig) Validate() error {
	if p := cmp.Or(c.Perplexity, DefaultPerplexity); !(p >= 1 && p <= MaxPerplexity) {
		return fmt.Errorf("--perplexity is %v, but must be from 1 to %d", p, MaxPerplexity)
	}
	return nil
}

// The descent first exaggerates attraction, which settles the large shapes.
const (
	earlySteps, steps = 120, 620
	exaggeration      = 12
	momentum          = 0.8
	longestStep       = 5
)

// CheckTSNE reports at once whether [Space.TSNE] would refuse its options, or lack the memory.
func (s *Space) CheckTSNE(cfg TSNEConfig) error {
	if err := cfg.Validate(); err != nil {
		return err
	}
	// The graph copies the vectors twice, and each neighbour is in a list and in three matrices.
	n := len(s.Words)
	neighbours := min(n, int(2*cmp.Or(cfg.Perplexity, DefaultPerplexity)))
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
	p, order, err := s.affinities(ctx, cmp.Or(cfg.Perplexity, DefaultPerplexity), cfg.Seed)
	if err != nil {
		return nil, err
	}
	points, start := s.PCA(), make([]Point, n)
	for i, word := range order {
		start[i] = points[word]
	}
	d := newDescent(p, start, cfg.Seed)
	for step := range steps {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		d.tree.update(d.points, step%5 == 0)
		if step < earlySteps {
			d.step(exaggeration)
		} else {
			d.step(1)
		}
		if (step+1)%5 != 0 {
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

type descent struct {
	p                           *matrix.Sparse
	tree                        *tree
	points, next, forces, moves []Point
	gains                       []Point
}

func newDescent(p *matrix.Sparse, start []Point, seed uint64) *descent {
	n, variance := len(start), 1e-12
	d := &descent{p: p, tree: newTree(n), points: start}
	d.next, d.forces, d.moves, d.gains = make([]Point, n), make([]Point, n), make([]Point, n), make([]Point, n)
	for _, point := range start {
		variance += float64(point.X*point.X) / float64(n)
	}
	scale, jitter := float32(0.01/math.Sqrt(variance)), random.New(seed) // which parts identical words
	for i, point := range start {
		bits := jitter.At(uint64(i))
		d.points[i], d.gains[i] = Point{scale*point.X + 1e-13*float32(int32(bits)), scale*point.Y + 1e-13*float32(int32(bits>>32))}, Point{1, 1}
	}
	return d
}

// attraction returns Σ p·q·d over a word's neighbours.
func (d *descent) attraction(i int) (pull Point) {
	points := d.points
	neighbours, weights := d.p.Row(i)
	here, weights := points[i], weights[:len(neighbours)]
	for k, j := range neighbours {
		dx, dy := here.X-points[j].X, here.Y-points[j].Y
		w := weights[k] / (1 + dx*dx + dy*dy)
		pull.X, pull.Y = pull.X+w*dx, pull.Y+w*dy
	}
	return pull
}

// step goes down a quarter of the gradient of KL(P‖Q), at the rate of Belkina et al. (2019).
func (d *descent) step(attract float32) {
	perZ, rate := float32(1/max(1e-9, d.tree.repel(d.forces))), float32(len(d.points))/attract
	d.p.EachRow(0, func(i int) {
		pull, move, gain := d.attraction(i), &d.moves[i], &d.gains[i]
		d.next[i] = Point{
			d.points[i].X + adapt(&move.X, &gain.X, rate*(attract*pull.X-perZ*d.forces[i].X)),
			d.points[i].Y + adapt(&move.Y, &gain.Y, rate*(attract*pull.Y-perZ*d.forces[i].Y)),
		}
	})
	d.points, d.next = d.next, d.points
}

// adapt returns a coordinate's move. Its gain grows while it keeps its direction (Jacobs 1988).
func adapt(move, gain *float32, slope float32) float32 {
	if *move*slope < 0 {
		*gain += 0.2
	} else {
		*gain = 0.8**gain + 0.01
	}
	*move = max(-longestStep, min(longestStep, momentum**move-*gain*slope))
	return *move
}
