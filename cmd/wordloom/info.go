package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wordloom/wordloom"
)

func (a *app) infoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "info MODEL",
		Short: "Check a model and describe it",
		Args:  cobra.MaximumNArgs(1),
	}
	return a.command(cmd, 1, func(args []string) error {
		m, err := a.open(args[0])
		if err != nil {
			return err
		}
		info, err := m.Info(a.ctx)
		if err != nil {
			return err
		}
		if a.json {
			return a.printJSON(info)
		}
		a.printTable(infoRows(info))
		return nil
	})
}

func infoRows(info wordloom.Info) (rows [][]string) {
	add := func(name string, values ...string) {
		if value := strings.Join(values, ", "); value != "" {
			rows = append(rows, []string{name, value})
		}
	}
	var arrays []string
	for _, name := range slices.Sorted(maps.Keys(info.Arrays)) {
		arrays = append(arrays, fmt.Sprint(name, " ", info.Arrays[name]))
	}
	add("format", info.Format)
	add("words", comma(info.Words))
	if info.Runs > 0 {
		add("runs", comma(info.Runs))
	}
	add("dim", fmt.Sprint(info.Dim))
	add("precision", info.Precision)
	if info.Recall > 0 {
		add("index", recallText(info.Recall))
	}
	if s := info.Subwords; s != nil {
		add("n-grams", fmt.Sprintf("%d to %d characters", s.MinN, s.MaxN), fmt.Sprintf("in %s of %s buckets", comma(s.Used), comma(s.Buckets)))
	}
	add("kind", info.Kind)
	add("tokenizer", info.Tokenizer)
	add("options", optionList(info.Options)...)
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
	add("labels", info.Labels...)
	add("arrays", arrays...)
	if len(info.Classes) > 0 {
		add("labels", fmt.Sprintf("%s, the most frequent %s", comma(len(info.Classes)), strings.Join(info.Classes[:min(labelsShown, len(info.Classes))], ", ")))
	}
	add("first words", info.First...)
	return rows
}

func recallText(recall float64) string {
	return fmt.Sprintf("approximate, and finds %.1f%% of the 10 nearest words", 100*recall)
}

func optionList(values map[string]json.RawMessage) (options []string) {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		value := strings.Trim(string(values[name]), `"`)
		if x, err := strconv.ParseFloat(value, 64); err == nil && strings.Contains(value, ".") {
			value = strconv.FormatFloat(x, 'g', 4, 64)
		}
		if name == "window" && value == strconv.Itoa(wordloom.WholeSentence) {
			value = "all"
		}
		options = append(options, flagName(name)+" "+value)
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
