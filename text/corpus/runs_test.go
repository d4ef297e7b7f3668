package corpus

import (
	"bytes"
	"maps"
	"strconv"
	"strings"
	"testing"

	"github.com/wordloom/wordloom/internal/fileio"
	"github.com/wordloom/wordloom/internal/testenv"
	"github.com/wordloom/wordloom/text/vocab"
)

func TestRunsFromElsewhereMergeAsSpilledOnesDo(t *testing.T) {
	table := vocab.Of(strings.Repeat("long", runBufferSize))
	for i := range 5000 {
		table.Add(strconv.Itoa(i), uint64(i))
	}
	want := map[string]uint64{}
	for id, count := range table.Counts {
		want[table.Word(id)] = 2 * count
	}
	file := testenv.Must(fileio.NewScratch())(t)
	defer file.Close()
	spilled := testenv.Must(spill(file, table))(t)
	sent := make([]byte, spilled.size)
	testenv.Must(file.ReadAt(sent, spilled.offset))(t)

	got, last := map[string]uint64{}, uint32(0)
	visit := func(word []byte, count uint64) error {
		if hashOf(word) < last {
			t.Errorf("%.9q is out of order", word)
		}
		got[string(word)], last = count, hashOf(word)
		return nil
	}
	testenv.Check(t, mergeRuns(t.Context(), []run{spilled, {file: bytes.NewReader(sent), size: spilled.size}}, 2, visit))
	if !maps.Equal(got, want) {
		t.Errorf("got %d words, want %d, or their counts differ", len(got), len(want))
	}
	if mergeRuns(t.Context(), []run{{file: bytes.NewReader(sent), size: spilled.size - 1}}, 2, visit) == nil {
		t.Error("a run that is cut short was merged")
	}
}

func TestFrequentWordsDoNotDependOnTheShards(t *testing.T) {
	const most = 40
	want, floor := &vocab.Vocabulary{}, uint64(0)
	got, shard := frequentWords{most: most}, &vocab.Vocabulary{}
	for i := range 700 {
		word, count := strconv.Itoa(i), uint64(1+i*i%97)
		if count > floor {
			want.Add(word, count)
		}
		if want.Len() == most*5/4 {
			want = want.ByCount(most)
			floor = want.Counts[most-1]
		}
		if shard.Append(word, count); i%7 == 6 {
			got.offer(shard)
			shard = &vocab.Vocabulary{}
		}
	}
	if words := got.join(); words.Hash() != want.Hash() {
		t.Errorf("got %s, want %s", words.Text, want.Text)
	}
}
