package corpus_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/wordloom/wordloom/internal/testenv"
	"github.com/wordloom/wordloom/text/corpus"
)

func TestADrawHasWholeDocumentsWithReplacement(t *testing.T) {
	var text strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&text, "w%d\nw%[1]d w%[1]d\n\n", i)
	}
	c := testenv.Must(corpus.Read(t.Context(), strings.NewReader(text.String()), corpus.Config{MinCount: 1, Layout: corpus.Lines}))(t)
	defer c.Close()
	r := testenv.Must(c.Resampler(t.Context(), ""))(t)
	drawn := testenv.Must(r.Draw(t.Context(), 1))(t)
	defer drawn.Close()
	ids := make([]uint32, drawn.Len())
	testenv.Check(t, drawn.ReadAt(ids, 0))
	distinct := map[uint32]bool{}
	for doc := range slices.Chunk(ids, 5) {
		if distinct[doc[0]] = true; doc[2] != doc[0] || doc[3] != doc[0] || !corpus.IsBreak(doc[4]) {
			t.Fatalf("a document is %v", doc)
		}
	}
	if r.Unit != "blank" || len(ids) != 5000 || len(distinct) < 590 || len(distinct) > 670 { // 1 − 1/e of them
		t.Errorf("%d ids of %d different %s", len(ids), len(distinct), r.Unit)
	}
}

func TestOneLongLineIsDrawnInPassages(t *testing.T) {
	c := testenv.Must(corpus.Read(t.Context(), strings.NewReader(strings.Repeat("a b ", 50_000)), corpus.Config{}))(t)
	defer c.Close()
	r := testenv.Must(c.Resampler(t.Context(), ""))(t)
	drawn := testenv.Must(r.Draw(t.Context(), 1))(t)
	defer drawn.Close()
	if r.Unit != "passages" || r.Len() != 100 || drawn.Len() != 100*1001 {
		t.Errorf("%d %s, and %d ids", r.Len(), r.Unit, drawn.Len())
	}
}
