package embedding

import (
	"slices"

	"github.com/wordloom/wordloom/internal/machine"
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/topk"
)

// support is the columns, in order, that some rows of a sparse model use. A query
// is worked out in those alone. A nil support is all columns.
type support []uint32

func supportOf(s *Sparse, ids []int) support {
	used := support{}
	for _, id := range ids {
		columns, _ := s.Row(id)
		used = append(used, columns...)
	}
	slices.Sort(used)
	return slices.Compact(used)
}

func (in support) dim(d *Data) int {
	if in == nil {
		return d.Dim
	}
	return len(in)
}

// spread writes v to every step-th of dst's zeros, in the columns that it stands for.
func (in support) spread(dst []float32, step int, v []float32) {
	for k, x := range v {
		if in != nil {
			k = int(in[k])
		}
		dst[k*step] = x
	}
}

func (in support) row(d *Data, id int) []float32 {
	if in == nil {
		return d.Row(id)
	}
	row, k := make([]float32, len(in)), 0
	columns, values := d.Sparse.Row(id)
	for i, column := range columns {
		for in[k] < column {
			k++
		}
		row[k] = values[i]
	}
	return row
}

// manyProbes is the size of a batch that is worth an inverted index.
const manyProbes = 1024

// invert returns the rows that use each column, or nil if there is no room for that.
func (m *Model) invert() *Sparse {
	if !machine.Fits(m.data.Sparse.Bytes()) {
		return nil
	}
	return m.data.Sparse.Transpose(0)
}

// searchInverted answers the probes that share a column with few words, by
// visiting only those. It returns the others, for which a scan of all is faster.
func (m *Model) searchInverted(s *space, probes []*probe, n int) (others []*probe) {
	if s.sparse == nil || len(probes) < manyProbes/2 || probes[0].multiply || m.inverted() == nil {
		return probes
	}
	var cheap []*probe
	index, scan := m.inverted(), (len(s.sparse.Values)/m.Len()+4)*s.rows.Rows/panelColumns
	for _, p := range probes {
		visits := 0
		for _, column := range p.support {
			visits += int(index.Starts[column+1] - index.Starts[column])
		}
		if p.support != nil && visits <= scan {
			cheap = append(cheap, p)
		} else {
			others = append(others, p)
		}
	}
	dots := make([][]float32, parallel.Cores(0))
	parallel.Ranges(0, len(cheap), 16, func(core, from, to int) {
		if dots[core] == nil {
			dots[core] = make([]float32, m.Len())
		}
		for _, p := range cheap[from:to] {
			p.finish(s.follow(index, p, dots[core], n), m.data.Vocab.Word)
		}
	})
	return others
}

// follow returns a probe's n best. dots has a zero for each word, before and after.
func (s *space) follow(index *Sparse, p *probe, dots []float32, n int) *topk.List {
	for k, x := range p.columns[0] {
		ids, values := index.Row(int(p.support[k]))
		for i, id := range ids {
			dots[id] += x * values[i]
		}
	}
	best := topk.New(n)
	for row, zeros := 0, 0; row < s.rows.Rows && zeros < n; row++ { // they count if too few words score more
		if id := s.id(row); dots[id] == 0 && !slices.Contains(p.exclude, id) {
			best.Add(topk.Item{ID: id})
			zeros++
		}
	}
	for _, column := range p.support {
		ids, _ := index.Row(int(column))
		for _, id := range ids {
			if dot := dots[id]; dot != 0 {
				dots[id] = 0
				if row, in := s.row(int(id)); in && dot*s.scales[row] >= best.Floor() && !slices.Contains(p.exclude, int(id)) {
					best.Add(topk.Item{ID: int(id), Score: dot * s.scales[row]})
				}
			}
		}
	}
	return &best
}
