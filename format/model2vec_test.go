package format_test

import (
	"bytes"
	"math"
	"strings"
	"testing"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/format"
	"github.com/wordloom/wordloom/internal/testenv"
)

func TestModel2vecGivesItsPackagesVectors(t *testing.T) {
	folder := testenv.Must(format.Open(t.Context(), testenv.Shared(t, "data/model2vec")))(t)
	var file bytes.Buffer
	testenv.Check(t, folder.Shrink(embedding.Float16, func(m *embedding.Model) error { return m.Write(&file) }))
	for tolerance, m := range map[float64]*embedding.Model{1e-5: folder.Model, 1e-3: testenv.Must(embedding.Read(&file))(t)} {
		for text, want := range map[string][2]float64{"hello world": {-0.39345, -0.91934}, strings.Repeat("hello ", 1000): {-0.79808, -0.60255}} {
			got := testenv.Must(m.Encode(text))(t)
			if math.Hypot(float64(got.Vector[0])-want[0], float64(got.Vector[1])-want[1]) > tolerance || got.Truncated != (len(text) > 5000) {
				t.Errorf("%.20q gives %v, and truncated is %v; want %v", text, got.Vector, got.Truncated, want)
			}
		}
	}
}
