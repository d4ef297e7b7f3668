package main

import (
	"github.com/spf13/cobra"
)

func (a *app) similarityCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "similarity MODEL [TEXT TEXT]",
		Short: "Give the cosine of two words or texts",
		Long:  "Give the cosine of two words or texts. A text's vector is a weighted mean.\n\n" + stdinHelp,
		Example: `  wordloom similarity wiki.wl cat dog
  wordloom similarity wiki.wl "the cat sat down" "a dog lay there"`,
	}
	var pooling string
	bindPooling(cmd, &pooling)
	return a.command(cmd, 1, func(args []string) error {
		m, err := a.openPooled(args[0], pooling)
		if err != nil {
			return err
		}
		return a.ask(args[1:], oneByOne(func(q question) result {
			if len(q.words) != 2 {
				return result{err: usagef("a similarity takes two words or texts, not %d; quote each text, or on a line put a tab between them", len(q.words))}
			}
			s, err := m.Similarity(a.ctx, q.words[0], q.words[1])
			r := result{Understood: s.Understood, err: err, selfNamed: true}
			switch {
			case a.json:
				r.items = []any{s}
			case q.line == 0:
				r.rows = [][]string{append([]string{formatScore(s.Score)}, spreadFields(s.Spread)...)}
			default:
				r.rows = [][]string{append([]string{s.A, s.B, formatScore(s.Score)}, spreadFields(s.Spread)...)}
			}
			return r
		}))
	})
}
