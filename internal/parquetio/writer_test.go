package parquetio

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wordloom/wordloom/internal/testenv"
)

func TestPeersReadWhatIsWritten(t *testing.T) {
	type row struct {
		ID     string    `parquet:"id"`
		Rank   int       `parquet:"rank"`
		Vector []float32 `parquet:"vector,list"`
	}
	file := testenv.Must(os.Create(filepath.Join(t.TempDir(), "rows.parquet")))(t)
	defer file.Close()
	w := NewWriter[row](file, 2)
	testenv.Must(w.Write([]row{{"=a", 1, []float32{0.5, 1}}, {"", 2, nil}, {"c", 3, []float32{2, 3}}}))(t)
	testenv.Check(t, w.Close())
	if !HasColumnsOf[row](file) || HasColumnsOf[struct{ ID string }](file) {
		t.Error("the columns are mistaken")
	}
	got := testenv.Python(t, "pandas,pyarrow,fastparquet", "-c", `
import sys, pandas as pd
for engine in "pyarrow", "fastparquet":
    t = pd.read_parquet(sys.argv[1], engine=engine)
    print(t["id"].tolist(), t["rank"].tolist(), [[float(x) for x in v] for v in t["vector"]])`, file.Name())
	if want := strings.Repeat("['=a', '', 'c'] [1, 2, 3] [[0.5, 1.0], [], [2.0, 3.0]]\n", 2); got != want {
		t.Errorf("got\n%s", got)
	}
}
