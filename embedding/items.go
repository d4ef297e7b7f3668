package embedding

import (
	"encoding/json"
	"errors"
	"math"
	"slices"

	"github.com/wordloom/wordloom/index"
	"github.com/wordloom/wordloom/internal/matrix"
	"github.com/wordloom/wordloom/internal/tensors"
)

// NextItem is what a model of sequences needs, besides its vectors, to guess the
// next item. Package recommend has the formula.
type NextItem struct {
	// Window is how many of a history's last items count.
	Window int
	// Counts has a row for each item, of its highest decayed transition counts.
	// Totals holds the sum of all of them.
	Counts index.Sparse
	Totals []float32
}

// Validate checks all of the arrays, which opening a model does not read.
func (n *NextItem) Validate() error {
	for _, numbers := range [][]float32{n.Counts.Values, n.Totals} {
		if slices.ContainsFunc(numbers, func(x float32) bool { return !(x >= 0 && x <= math.MaxFloat32) }) {
			return errors.New("a transition's count is negative or not finite")
		}
	}
	return (*matrix.Sparse)(&n.Counts).Validate()
}

// validateItems checks the sizes of the labels and the transitions.
func validateItems(d *Data) error {
	words := d.Vocab.Len()
	if n := d.NextItem; n != nil && (d.Sparse != nil || n.Window < 1 || len(n.Totals) != words || len(n.Counts.Starts) != words+1 || n.Counts.Width != words) {
		return errors.New("the transitions are not a row for each item")
	}
	return d.Labels.validate(words)
}

// CarryOver gives d a copy of the labels and transitions of the model that it was
// derived from. d's words are among that model's, in the same order.
func (d *Data) CarryOver(from *Data) error {
	if from.Labels != nil {
		d.Labels = NewLabels(from.Labels.Columns, d.Vocab, func(word string) []string {
			id, _ := from.Vocab.ID(word)
			return from.Labels.Row(id)
		})
	}
	old := from.NextItem
	if old == nil {
		return nil
	}
	if err := old.Validate(); err != nil {
		return err
	}
	ids := make([]int, from.Vocab.Len()) // in d, or −1
	for id := range ids {
		ids[id], _ = d.Vocab.ID(from.Vocab.Word(id))
	}
	d.NextItem = &NextItem{Window: old.Window, Counts: index.Sparse{Width: d.Vocab.Len(), Starts: []uint64{0}}}
	kept := (*matrix.Sparse)(&d.NextItem.Counts)
	for row, id := range ids {
		if id < 0 {
			continue
		}
		items, counts := old.Counts.Row(row)
		for i, item := range items {
			if ids[item] >= 0 {
				kept.Add(uint32(ids[item]), counts[i])
			}
		}
		kept.EndRow()
		d.NextItem.Totals = append(d.NextItem.Totals, old.Totals[row])
	}
	return nil
}

// putItems adds the labels and the transitions to the arrays of a file.
func putItems(arrays map[string]tensors.Tensor, d *Data) {
	if l := d.Labels; l != nil {
		arrays["labels.text"], arrays["labels.ends"] = tensors.Of(l.text), tensors.Of(l.ends)
	}
	if n := d.NextItem; n != nil {
		arrays["next.totals"] = tensors.Of(n.Totals)
		arrays["next.starts"], arrays["next.items"] = tensors.Of(n.Counts.Starts), tensors.Of(n.Counts.Columns)
		arrays["next.counts"] = tensors.Of(n.Counts.Values)
	}
}

// takeItems takes out of arrays what putItems added.
func takeItems(f *tensors.File, arrays map[string]tensors.Tensor, d *Data) (err error) {
	if window, has := f.Metadata["next_window"]; has {
		n := &NextItem{}
		err = errors.Join(
			json.Unmarshal([]byte(window), &n.Window), tensors.Take(arrays, "next.totals", &n.Totals),
			tensors.Take(arrays, "next.starts", &n.Counts.Starts), tensors.Take(arrays, "next.items", &n.Counts.Columns),
			tensors.Take(arrays, "next.counts", &n.Counts.Values))
		n.Counts.Width = len(n.Totals)
		d.NextItem = n
	}
	if columns, has := f.Metadata["labels"]; has && err == nil {
		l := &Labels{}
		err = errors.Join(json.Unmarshal([]byte(columns), &l.Columns),
			tensors.Take(arrays, "labels.text", &l.text), tensors.Take(arrays, "labels.ends", &l.ends))
		if err == nil {
			err = l.verify(f.Verify)
		}
		d.Labels = l
	}
	return err
}
