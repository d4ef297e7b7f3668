package wordloom_test

import (
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/wordloom/wordloom"
	"github.com/wordloom/wordloom/internal/testenv"
)

func TestAClusterIsNamedByItsOwnMembersAsInAPlot(t *testing.T) {
	m := testenv.Must(wordloom.Open(ctx, "testdata/v1/items/items.wl"))(t)
	defer m.Close()
	what := wordloom.Map{Clusters: 4, Seed: 3}
	atlas := testenv.Must(m.Atlas(ctx, what))(t)
	for _, cluster := range atlas.Clusters {
		if len(cluster.Typical) != min(5, cluster.Size) {
			t.Errorf("the name of %+v has the wrong length", cluster)
		}
		for _, key := range cluster.Typical {
			if got := atlas.ClusterOf[slices.Index(atlas.Words, key.Word)]; got != cluster.Number {
				t.Errorf("%s names cluster %d, but is in %d", key.Word, cluster.Number, got)
			}
		}
	}
	plotted := testenv.Must(wordloom.Plot(ctx, m, what, wordloom.Output{Path: filepath.Join(t.TempDir(), "map.csv")}))(t)
	if !reflect.DeepEqual(plotted.Clusters, atlas.Clusters) {
		t.Errorf("the plot has %v, and the atlas %v", plotted.Clusters, atlas.Clusters)
	}
}

func TestAClusterOfDocumentsIsNamedByItsTypicalWords(t *testing.T) {
	m := testenv.Must(wordloom.Index(ctx, wordloom.Texts(strings.Lines(testenv.Topics(600))), wordloom.Options{}))(t)
	for _, clusters := range []int{1, 12} {
		atlas := testenv.Must(m.Atlas(ctx, wordloom.Map{Top: 600, Clusters: clusters}))(t)
		for _, cluster := range atlas.Clusters {
			word := cluster.Typical[0].Word
			if isShared := slices.Contains([]string{"the", "of", "and"}, word); isShared != (clusters == 1) {
				t.Errorf("one of %d clusters is named %v", clusters, cluster.Typical)
			}
			best := testenv.Must(m.Search(ctx, wordloom.Search{Text: word, N: 1}))(t)[0]
			if got := atlas.ClusterOf[slices.Index(atlas.Words, best.ID)]; got != cluster.Number && cluster.Size >= 40 {
				t.Errorf("%s names cluster %d, but its best document is in %d", word, cluster.Number, got)
			}
		}
	}
}
