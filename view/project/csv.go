package project

import (
	"encoding/csv"
	"io"
	"strconv"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/display"
)

func labelsOf(m *embedding.Model, words []string) []string {
	if m.LabelColumns() == nil {
		return nil
	}
	labels := make([]string, len(words))
	for i, word := range words {
		if cells := m.LabelsOf(word); cells != nil {
			labels[i] = cells[0]
		}
	}
	return labels
}

// WriteCSV writes a map as the columns word, x, y, cluster and count, and label if the words have any.
// It writes only the words at some places, unless that is nil.
func (s *Space) WriteCSV(w io.Writer, points []Point, clusters, places []int) error {
	out := csv.NewWriter(w)
	header := []string{"word", "x", "y", "cluster", "count"}
	if s.Labels != nil {
		header = append(header, "label")
	}
	_ = out.Write(header) // Error reports it
	number := func(x float32) string { return strconv.FormatFloat(float64(x), 'g', -1, 32) }
	writeRow := func(i int) {
		p, word := points[i], display.Cell(display.Printable(s.Words[i]))
		row := []string{word, number(p.X), number(p.Y), strconv.Itoa(clusters[i]), strconv.FormatUint(s.Counts[i], 10)}
		if s.Labels != nil {
			row = append(row, display.Cell(display.Printable(s.Labels[i])))
		}
		_ = out.Write(row)
	}
	if places == nil {
		for i := range points {
			writeRow(i)
		}
	}
	for _, i := range places {
		writeRow(i)
	}
	out.Flush()
	return out.Error()
}
