package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/format"
)

func (a *app) vectorCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "vector MODEL [TEXT...]",
		Short: "Print the vectors of words or texts",
		Long: `Print the vector of each word or text. A text is the mean of its known words.

With no words, it takes each line of standard input as one text, or prompts on a terminal.`,
		Example: `  wordloom vector wiki.wl cat "the cat sat down" --json`,
	}
	return a.command(cmd, 1, func(args []string) error {
		m, err := a.open(args[0])
		if err != nil {
			return err
		}
		embed := oneByOne(func(text []string, _ string) result { return a.vectorResult(m.Model, text[0]) })
		wholeLine := func(line string) []string { return []string{strings.Trim(line, " \t")} }
		return a.ask(rest(args), wholeLine, func(queries [][]string, _ []string) ([]result, error) {
			var each [][]string
			for _, text := range slices.Concat(queries...) {
				each = append(each, []string{text})
			}
			return embed(each, make([]string, len(each)))
		})
	})
}

func (a *app) vectorResult(m *embedding.Model, text string) result {
	type item struct {
		jsonWord
		Vector  []float32 `json:"vector"`
		Parts   []string  `json:"parts,omitempty"`
		Unknown []string  `json:"unknown,omitempty"`
	}
	t, err := m.Embed(text)
	r := result{terms: []embedding.Term{t}, err: err}
	if a.json {
		r.items = []any{item{newJSONWord(text), t.Vector, splitTerms(r.terms)[text], t.Unknown}}
	} else {
		r.rows = [][]string{{text, string(format.AppendVector(nil, t.Vector, ' '))}}
	}
	return r
}
