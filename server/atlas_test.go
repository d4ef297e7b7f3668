package server

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/wordloom/wordloom"
	"github.com/wordloom/wordloom/internal/testenv"
)

func TestTheMapsFileIsThatOfPlot(t *testing.T) {
	m, path := royals(t, 0), filepath.Join(t.TempDir(), "map.csv")
	testenv.Must(wordloom.Plot(t.Context(), m, wordloom.Map{Top: m.Len(), Method: "pca"}, wordloom.Output{Path: path}))(t)
	expect(t, request{url: serveModel(t, m) + "map.csv?method=pca"}, http.StatusOK, string(testenv.Must(os.ReadFile(path))(t)))
}
