package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/display"
)

func (a *app) similarityCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "similarity MODEL [TEXT TEXT]",
		Short: "Give the cosine of two words or texts",
		Long:  "Give the cosine of two words or texts. A text is the mean of its known words.\n\n" + stdinHelp,
		Example: `  wordloom similarity wiki.wl cat dog
  wordloom similarity wiki.wl "the cat sat down" "a dog lay there"`,
	}
	type item struct {
		A     string  `json:"a"`
		B     string  `json:"b"`
		Score float32 `json:"score"`
		display.Understood
	}
	return a.command(cmd, 1, func(args []string) error {
		m, err := a.open(args[0])
		if err != nil {
			return err
		}
		return a.ask(rest(args), splitWords, oneByOne(func(texts []string, label string) result {
			if len(texts) != 2 {
				return result{err: usagef("a similarity takes two words or texts, not %d; quote each text, or on a line put a tab between them", len(texts))}
			}
			x, errX := m.Embed(texts[0])
			y, errY := m.Embed(texts[1])
			r := result{terms: []embedding.Term{x, y}, err: cmp.Or(errX, errY)}
			if r.err != nil {
				return r
			}
			switch score := float32(embedding.Cosine(x.Vector, y.Vector)); {
			case a.json:
				r.items = []any{item{x.Text, y.Text, score, display.Explain(x, y)}}
			case label == "":
				r.rows = [][]string{{formatScore(score)}}
			default:
				r.rows = [][]string{{x.Text, y.Text, formatScore(score)}}
			}
			return r
		}))
	})
}
