package project

import (
	"encoding/csv"
	"io"
	"strconv"

	"github.com/wordloom/wordloom/internal/display"
)

// WriteCSV writes a map as the columns word, x, y, cluster and count.
func (s *Space) WriteCSV(w io.Writer, points []Point, clusters []int) error {
	out := csv.NewWriter(w)
	_ = out.Write([]string{"word", "x", "y", "cluster", "count"}) // Error reports it
	number := func(x float32) string { return strconv.FormatFloat(float64(x), 'g', -1, 32) }
	for i, p := range points {
		word := display.Cell(display.Printable(s.Words[i]))
		_ = out.Write([]string{word, number(p.X), number(p.Y), strconv.Itoa(clusters[i]), strconv.FormatUint(s.Counts[i], 10)})
	}
	out.Flush()
	return out.Error()
}
