package format

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/wordloom/wordloom/classify"
	"github.com/wordloom/wordloom/internal/signature"
	"github.com/wordloom/wordloom/internal/testenv"
)

// agreesWithFastText compares the best three labels of each line with the program's.
func agreesWithFastText(t *testing.T, path string, lines []string) {
	t.Helper()
	testenv.Need(t, "fasttext")
	c := testenv.Must(Open(t.Context(), path))(t).Classifier
	input := testenv.WriteFile(t, t.TempDir(), "lines.txt", strings.Join(lines, "\n")+"\n")
	answers := strings.Split(testenv.Run(t, "fasttext", "predict-prob", path, input, "3"), "\n")
	firsts := strings.Fields(testenv.Run(t, "fasttext", "predict", path, input))
	ours := make([]float32, len(c.Labels()))
	for i, line := range lines {
		testenv.Must(c.Probabilities(ours, line))(t)
		if got := c.Labels()[classify.Best(ours)]; "__label__"+got != firsts[i] {
			t.Errorf("%q is %s, not %s", line, got, firsts[i])
		}
		for pair := range slices.Chunk(strings.Fields(answers[i]), 2) {
			got := ours[slices.Index(c.Labels(), strings.TrimPrefix(pair[0], "__label__"))]
			if want := testenv.Must(strconv.ParseFloat(pair[1], 64))(t); math.Abs(float64(got)-want) > 1e-4 {
				t.Errorf("%q is %s with %v, not %v", line, pair[0], got, want)
			}
		}
	}
}

func TestLanguagesAreToldAsFastTextTellsThem(t *testing.T) {
	agreesWithFastText(t, testenv.Shared(t, "data/vector-files/lid.176.ftz"), []string{
		"The cat sat down.", "Wo ist der Bahnhof?", "오늘 날씨가 좋다", "今日は晴れです", "Где вокзал", "สวัสดีครับ", "Habari za asubuhi", "",
		"Hvar er lestarstöðin", "ok\tda\u00a0si \xff", "__label__en bonjour", "Mae'r tywydd yn braf", "Saluton, kiel vi fartas",
	})
}

func TestEveryKindOfSupervisedModelGivesFastTextsAnswers(t *testing.T) {
	testenv.Need(t, "fasttext")
	const labels = 260 // fastText quantises no matrix of under 256 rows
	var text strings.Builder
	for i := range 3 * labels {
		label := i % labels / (1 + i/labels)
		fmt.Fprintf(&text, "__label__%d né%d w%d 말%d\n", label, label, i%7, label%11)
	}
	lines := []string{"né3 w1 말3", "né100 w2", "né17x 말6 unseen", "w1 __label__4 w2 né200", "né0", ""}
	dir := t.TempDir()
	input := testenv.WriteFile(t, dir, "train.txt", text.String())
	for name, settings := range map[string][2]string{
		"softmax":      {"-wordNgrams 3", "-qnorm -qout -cutoff 400 -dsub 3"},
		"hierarchical": {"-loss hs -minn 2 -maxn 4", "-dsub 4"},
		"one-vs-all":   {"-loss ova -wordNgrams 2 -minn 1 -maxn 2", "-qnorm -cutoff 300 -dsub 7"},
		"negative":     {"-loss ns", "-dsub 7"},
	} {
		t.Run(name, func(t *testing.T) {
			model := filepath.Join(dir, name)
			common := []string{"-input", input, "-output", model, "-dim", "7", "-bucket", "500", "-thread", "1", "-lr", "0.5", "-verbose", "0"}
			testenv.Run(t, "fasttext", slices.Concat([]string{"supervised"}, common, strings.Fields(settings[0]))...)
			testenv.Run(t, "fasttext", slices.Concat([]string{"quantize"}, common, strings.Fields(settings[1]))...)
			agreesWithFastText(t, model+".bin", lines)
			agreesWithFastText(t, model+".ftz", lines)
			agree(t, testenv.Must(Open(t.Context(), model+".bin"))(t).Model, askFastText(t, model+".bin", "né3 w1 말3"))
		})
	}
}

// tinyClassifier is a pruned and quantised file, in which "up" speaks for the label yes.
func tinyClassifier(t testing.TB) []byte {
	var file bytes.Buffer
	centroids := make([]float32, 256)
	centroids[1] = 2
	for _, part := range []any{
		[]int32{signature.FastTextMagic, ftVersion}, ftArguments{Dim: 1, WordNgrams: 2, Loss: 3, Model: ftSupervised, Buckets: 9},
		ftDictionary{Entries: 4, Words: 2, Labels: 2}, int64(1),
		[]byte("</s>\x00"), ftEntry{Count: 2}, []byte("up\x00"), ftEntry{Count: 1},
		[]byte("__label__yes\x00"), ftEntry{1, true}, []byte("__label__no\x00"), ftEntry{1, true}, []int32{9, 0},
		true, false, ftShape{3, 1}, int32(3), []byte{0, 1, 0}, ftQuantiser{1, 1, 1, 1}, centroids,
		false, ftShape{2, 1}, []float32{1, 0},
	} {
		testenv.Check(t, binary.Write(&file, binary.LittleEndian, part))
	}
	return file.Bytes()
}

func TestAQuantisedClassifierWorkedOutByHand(t *testing.T) {
	data := tinyClassifier(t)
	c := testenv.Must(Read(t.Context(), bytes.NewReader(data)))(t).Classifier
	got := make([]float32, 2)
	if known := testenv.Must(c.Probabilities(got, "up down"))(t); !known || math.Abs(float64(got[0])-1/(1+math.Exp(-1))) > 1e-6 {
		t.Errorf("got %v, %v", got, known)
	}
	if words := testenv.Must(c.Evidence("up down", 0))(t); !slices.Equal(words, []classify.Evidence{{Word: "up", Weight: 0.5}, {Word: "down"}}) {
		t.Errorf("the evidence is %v", words)
	}
	if testenv.Must(c.Probabilities(got, "down"))(t) {
		t.Error("it knows a word that it does not have")
	}
	for end := 64; end < len(data); end += 7 {
		if _, err := Read(t.Context(), bytes.NewReader(data[:end])); err == nil || !strings.Contains(err.Error(), "ends within") {
			t.Fatalf("the first %d bytes gave %v", end, err)
		}
	}
}

func FuzzFastTextClassifier(f *testing.F) {
	f.Add(tinyClassifier(f))
	f.Fuzz(func(t *testing.T, data []byte) {
		defer testenv.Frugal(t)()
		file, err := Read(t.Context(), bytes.NewReader(data))
		if err != nil || file.Classifier == nil {
			return
		}
		got := make([]float32, len(file.Classifier.Labels()))
		testenv.Must(file.Classifier.Probabilities(got, "up and down"))(t)
		testenv.Must(file.Classifier.Evidence("up and down", 0))(t)
		if slices.ContainsFunc(got, func(p float32) bool { return !(p >= 0 && p <= 1) }) {
			t.Errorf("the probabilities are %v", got)
		}
	})
}
