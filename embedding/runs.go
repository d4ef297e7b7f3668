package embedding

import (
	"fmt"
	"maps"
	"slices"

	"github.com/wordloom/wordloom/index"
	"github.com/wordloom/wordloom/internal/tensors"
)

// A run is the vectors that a model's words got from a resample of its corpus. All
// runs lie end to end in one array, as int8, whose rounding is far below their spread.
const runsArray, runScalesArray = "runs", "runs.scales"

// Runs returns the number of the model's runs.
func (m *Model) Runs() int {
	if shape := m.data.Arrays[runsArray].Shape; len(shape) == 2 && shape[1] == m.Dim() {
		return shape[0] / m.Len()
	}
	return 0
}

// WithRuns returns the model with n runs, which train makes one at a time. They
// must be dense, and have its words.
func (m *Model) WithRuns(n int, train func(run int) (*Model, error)) (with *Model, err error) {
	size := m.Len() * m.Dim()
	values, scales := make([]int8, 0, n*size), make([]float32, 0, n*m.Len())
	err = m.ViewIndex(func(d *Data, _ *index.Index) error {
		vectors := make([]float32, size)
		for i := range n {
			run, err := train(i)
			if err != nil {
				return err
			}
			clear(vectors) // a factorisation may have found fewer dimensions
			for id := range m.Len() {
				v, err := run.Vector(m.keys.Word(id))
				if err != nil {
					return err
				}
				copy(vectors[id*d.Dim:][:d.Dim], v)
			}
			rounded := roundToInt8(vectors, d.Dim)
			values, scales = append(values, rounded.Int8...), append(scales, rounded.Scales...)
		}
		data := *d
		data.Arrays = map[string]Array{}
		maps.Copy(data.Arrays, d.Arrays)
		data.Arrays[runsArray], data.Arrays[runScalesArray] = ArrayOf(values, len(scales), d.Dim), ArrayOf(scales)
		with, err = m.lend(data)
		return err
	})
	return with, err
}

// CloneRuns returns a copy of the Arrays that hold the runs.
func (d *Data) CloneRuns() map[string]Array {
	arrays := map[string]Array{}
	for _, name := range []string{runsArray, runScalesArray} {
		if a, has := d.Arrays[name]; has {
			arrays[name] = Array{a.Type, a.Shape, slices.Clone(a.Bytes)}
		}
	}
	return arrays
}

// ViewRuns lends the runs as models, which must be neither kept nor closed. Each has
// the model's words and tokenizer, but no n-grams, and a space of its own.
func (m *Model) ViewRuns(use func(runs []*Model) error) error {
	return m.use(func() error {
		runs, err := m.runs()
		if err != nil {
			return err
		}
		return use(runs)
	})
}

func (m *Model) newRuns() (runs []*Model, err error) {
	if m.Runs() == 0 {
		return nil, nil
	}
	all, _, err := takeStore(map[string]tensors.Tensor{
		runsArray: tensors.Tensor(m.data.Arrays[runsArray]), runScalesArray: tensors.Tensor(m.data.Arrays[runScalesArray]),
	}, runsArray)
	words, dim := m.Len(), m.Dim()
	if err != nil || len(all.Int8) != m.Runs()*words*dim {
		return nil, m.file.damaged(fmt.Errorf("array %q does not fit the words", runsArray))
	}
	d := Data{Vocab: m.keys, Dim: dim, Tokenizer: m.data.Tokenizer, Training: m.data.Training, Labels: m.data.Labels}
	for i := range m.Runs() {
		rows := index.Store{Dim: dim, Int8: all.Int8[i*words*dim:][:words*dim], Scales: all.Scales[i*words:][:words]}
		run, err := assemble(d, rows, index.Store{Dim: dim}, m.file)
		if err != nil {
			return nil, err
		}
		runs = append(runs, run)
	}
	return runs, nil
}
