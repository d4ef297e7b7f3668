package cli

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/format"
	"github.com/wordloom/wordloom/text/subword"
	"github.com/wordloom/wordloom/text/tokenize"
	"github.com/wordloom/wordloom/train"
	"github.com/wordloom/wordloom/train/glove"
)

type modelInfo struct {
	Words     int           `json:"words"`
	Dim       int           `json:"dim"`
	Format    format.Format `json:"format"`
	Tokenizer tokenize.Kind `json:"tokenizer,omitempty"`
	embedding.Training
	Precision embedding.Precision `json:"precision,omitempty"`
	Subwords  *subwordInfo        `json:"subwords,omitempty"`
	Arrays    map[string][]int    `json:"arrays,omitempty"`
	Cells     int                 `json:"cells,omitempty"`
	Singular  []float32           `json:"singular_values,omitempty"`
	Bias      []glove.Band        `json:"bias_correlation,omitempty"`
	First     []string            `json:"first_words"`
}

type subwordInfo struct {
	subword.Scheme
	Used int `json:"used"`
}

func (a *app) infoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "info MODEL",
		Short: "Check a model and describe it",
		Args:  cobra.MaximumNArgs(1),
	}
	return a.command(cmd, 1, func(args []string) error {
		f, err := a.open(args[0])
		if err != nil {
			return err
		}
		info := modelInfo{Words: f.Len(), Dim: f.Dim(), Format: f.Format, Training: f.Training(), Arrays: map[string][]int{}}
		err = f.View(func(d *embedding.Data) error {
			if !d.Tokenizer.IsAuto() {
				info.Tokenizer = d.Tokenizer.Kind
			}
			for name, array := range d.Arrays {
				info.Arrays[name] = array.Shape
			}
			if info.Precision = d.Precision; d.Subwords != nil {
				info.Subwords = &subwordInfo{d.Subwords.Scheme, len(d.Subwords.Used)}
			}
			if d.Sparse != nil {
				info.Cells = len(d.Sparse.Values)
			}
			info.Singular, info.Bias = slices.Clone(d.Floats(embedding.SingularArray, d.Dim)), glove.BiasBands(d)
			info.First, err = f.Words(10)
			return err
		})
		if err != nil {
			return err
		}
		if a.json {
			return a.printJSON(info)
		}
		a.printTable(info.rows())
		return nil
	})
}

func (info *modelInfo) rows() (rows [][]string) {
	add := func(name string, values ...string) {
		if value := strings.Join(values, ", "); value != "" {
			rows = append(rows, []string{name, value})
		}
	}
	var arrays []string
	for _, name := range slices.Sorted(maps.Keys(info.Arrays)) {
		arrays = append(arrays, fmt.Sprint(name, " ", info.Arrays[name]))
	}
	add("format", string(info.Format))
	add("words", comma(info.Words))
	add("dim", fmt.Sprint(info.Dim))
	add("precision", string(info.Precision))
	if s := info.Subwords; s != nil {
		add("n-grams", fmt.Sprintf("%d to %d characters", s.MinN, s.MaxN), fmt.Sprintf("in %s of %s buckets", comma(s.Used), comma(s.Buckets)))
	}
	add("kind", info.Kind)
	add("tokenizer", string(info.Tokenizer))
	add("options", optionList(info.Training)...)
	if info.Tokens > 0 {
		add("tokens", comma(info.Tokens)+" read", comma(info.Dropped)+" dropped")
	}
	if info.Cells > 0 {
		add("cells", fmt.Sprintf("%s (%.3g%% of all)", comma(info.Cells), 100*float64(info.Cells)/float64(info.Words)/float64(info.Dim)))
	}
	add("loss", ends(info.Loss)...)
	add("validation loss", ends(info.Validation)...)
	add("singular values", ends(info.Singular)...)
	for _, band := range info.Bias {
		add("bias and frequency", fmt.Sprintf("correlation %.2f for ranks %s to %s", band.Correlation, comma(band.From), comma(band.To)))
	}
	add("arrays", arrays...)
	add("first words", info.First...)
	return rows
}

func optionList(t embedding.Training) (options []string) {
	for _, name := range slices.Sorted(maps.Keys(t.Options)) {
		value := strings.Trim(string(t.Options[name]), `"`)
		if x, err := strconv.ParseFloat(value, 64); err == nil && strings.Contains(value, ".") {
			value = strconv.FormatFloat(x, 'g', 4, 64)
		}
		if name == "window" && value == strconv.Itoa(train.WholeSentence) {
			value = "all"
		}
		options = append(options, strings.ReplaceAll(name, "_", "-")+" "+value)
	}
	return options
}

// ends spells the first and the last of a long list of numbers.
func ends[T float32 | float64](values []T) (list []string) {
	for i, x := range values {
		if i < 10 || i >= len(values)-5 {
			list = append(list, fmt.Sprintf("%.4g", x))
		} else if i == 10 {
			list = append(list, "…")
		}
	}
	return list
}
