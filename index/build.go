package index

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/wordloom/wordloom/internal/kmeans"
	"github.com/wordloom/wordloom/internal/machine"
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/simd"
)

const (
	// cellsPerRoot·√rows cells balance the time for their centres with that for their entries.
	cellsPerRoot = 2.0
	// The centres are fitted to a sample of so many rows for each.
	samplePerCell, fitIterations = 48, 6
)

// Approximate builds an [Approximation] of a dense store, tuned to find 95% of a
// row's ten nearest. It gives the same bytes on any number of cores. progress
// hears what share of the work is done.
func (x *Index) Approximate(ctx context.Context, progress func(done float64)) (*Approximation, error) {
	n, dim, bits := len(x.scales), x.store.Dim, signBits(x.store.Dim)
	switch {
	case x.store.Sparse != nil:
		return nil, errors.New("an approximate index needs dense vectors; train svd on a sparse model first")
	case bits > simd.MaxSigns:
		return nil, fmt.Errorf("an approximate index takes up to %d dimensions, not %d; lower `dim`", simd.MaxSigns, dim)
	}
	cells := max(1, min(int(cellsPerRoot*math.Sqrt(float64(n))), n/simd.SignBlock))
	sample := min(n, samplePerCell*cells)
	need := 4*sample*simd.Stride(dim) + (n+cells*simd.SignBlock)*(bits/8+32)
	if err := machine.Need(uint64(need), "the approximate index", "keep fewer words"); err != nil {
		return nil, err
	}

	random := rand.New(rand.NewPCG(1, 0))
	shuffled := simd.Range(n)
	random.Shuffle(n, func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
	centres, _ := kmeans.Fit(ctx, x.units(shuffled[:sample]).Dense(), cells, fitIterations, 1)
	nearest := x.assign(ctx, centres, func(done float64) { progress(0.4 + 0.4*done) })
	a := &Approximation{Flips: make([]float32, rotationRounds*bits)}
	for k := range a.Flips {
		a.Flips[k] = float32(1 - 2*random.IntN(2))
	}
	if err := x.fill(ctx, a, centres, kmeans.Members(nearest, cells)); err != nil {
		return nil, err
	}
	slices.Reverse(shuffled) // the rows that the centres were not fitted to come first
	if err := x.tune(ctx, a, shuffled); err != nil {
		return nil, err
	}
	return a, nil
}

// units returns some rows at unit length.
func (x *Index) units(ids []uint32) *simd.Matrix {
	units := simd.NewMatrix(len(ids), x.store.Dim)
	parallel.Ranges(0, len(ids), 1024, func(_, from, to int) {
		for i := from; i < to; i++ {
			x.readUnit(units.Row(uint32(i)), int(ids[i]))
		}
	})
	return units
}

// assign returns the nearest centre to each row, which does not depend on the row's length.
func (x *Index) assign(ctx context.Context, centres *simd.Matrix, progress func(done float64)) (nearest []int32) {
	reader := rowReader{store: &x.store}
	chunk := 4096 * parallel.Cores(0)
	for from := 0; from < len(x.scales); from += chunk {
		progress(float64(from) / float64(len(x.scales)))
		rows := reader.span(from, min(len(x.scales), from+chunk))
		nearest = append(nearest, kmeans.Assign(ctx, rows, centres)...)
	}
	return nearest
}

// fill gives a its cells.
func (x *Index) fill(ctx context.Context, a *Approximation, centres *simd.Matrix, members [][]int) error {
	a.Starts = make([]uint32, len(members)+1)
	for c, ids := range members {
		a.Centres = append(a.Centres, centres.Row(uint32(c))...)
		a.Starts[c+1] = a.Starts[c] + uint32((len(ids)+simd.SignBlock-1)/simd.SignBlock)
	}
	blocks := int(a.Starts[len(members)])
	signs := simd.NewSigns(blocks, signBits(x.store.Dim))
	a.IDs, a.Signs, a.Factors = slices.Repeat([]uint32{noRow}, blocks*simd.SignBlock), signs.Codes, signs.Factors
	return parallel.Try(0, len(members), func(_, c int) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		unit, centre, row := make([]float32, x.store.Dim), make([]float32, signs.Bits), make([]float32, signs.Bits)
		rotate(centre, centres.Row(uint32(c)), a.Flips)
		for i, id := range members[c] {
			x.readUnit(unit, id)
			rotate(row, unit, a.Flips)
			weight, scale := explain(row, centre)
			entry := int(a.Starts[c])*simd.SignBlock + i
			a.IDs[entry] = uint32(id)
			signs.Set(entry, row, weight, scale)
		}
		return nil
	})
}

// explain takes from a row its part along a centre c, which leaves r. With b the signs
// of r, any q has q·row ≈ weight·(q·c) + scale·(q·b). That is exact for q = c and q = r.
func explain(row, centre []float32) (weight, scale float32) {
	cosine := simd.Dot(row, centre)
	simd.Mix(row, centre, 1, -cosine)
	var rowSigns, centreSigns float32 // r·b and c·b
	for k, r := range row {
		sign := math.Float32frombits(math.Float32bits(r)&(1<<31) | math.Float32bits(1))
		rowSigns += r * sign
		centreSigns += centre[k] * sign
	}
	if rowSigns > 0 {
		scale = simd.Dot(row, row) / rowSigns
	}
	return cosine - scale*centreSigns, scale
}
