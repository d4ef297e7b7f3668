package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wordloom/wordloom/thesaurus"
	"github.com/wordloom/wordloom/train"
)

const wordnetHelp = "the `folder` of WordNet's files (default where the system has them)"

// thesaurusRun is the flags of a thesaurus command.
type thesaurusRun struct {
	*app
	*thesaurus.WordNet
	dir, part string
}

// senseItem is what is known of one sense of a word.
type senseItem struct {
	Query string `json:"query"`
	*thesaurus.Synset
	Antonyms  []thesaurus.Antonym   `json:"antonyms,omitempty"`
	Chains    [][]*thesaurus.Synset `json:"hypernyms,omitempty"`
	Hyponyms  []*thesaurus.Synset   `json:"hyponyms,omitempty"`
	Instances []*thesaurus.Synset   `json:"instances,omitempty"`
}

func (a *app) thesaurusCommand() *cobra.Command {
	r := &thesaurusRun{app: a}
	cmd := &cobra.Command{
		Use:     "thesaurus",
		Short:   "Look English words up in WordNet",
		Long:    "Look English words up in WordNet. A WORD can be inflected, or name one sense, as dog.n.01 does.",
		Example: "  wordloom thesaurus synonyms bank\n  wordloom thesaurus similarity dogs cat",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return usagef("choose synonyms, antonyms, hypernyms, hyponyms or similarity")
		},
	}
	add := func(use, short string, least int, run func(words []string) error) {
		sub := &cobra.Command{Use: use, Short: short}
		sub.Flags().StringVar(&r.dir, "wordnet", "", wordnetHelp)
		sub.Flags().StringVar(&r.part, "pos", "", "only this `part` of speech: noun, verb, adj or adv")
		cmd.AddCommand(a.command(sub, least, func(words []string) (err error) {
			if r.part != "" {
				err = train.OneOf("pos", thesaurus.Part(r.part), thesaurus.Parts...)
			}
			if err == nil {
				r.WordNet, err = thesaurus.Open(r.dir)
			}
			if err != nil {
				return err
			}
			return run(words)
		}))
	}
	add("synonyms WORD...", "List each sense's words and gloss", 1, r.lister("synonyms", r.synonyms))
	add("antonyms WORD...", "List opposites", 1, r.lister("antonyms", r.antonyms))
	add("hypernyms WORD...", "List the chains of ever more general senses", 1, r.lister("hypernyms", r.hypernyms))
	add("hyponyms WORD...", "List each sense's kinds and instances", 1, r.lister("hyponyms", r.hyponyms))
	add("similarity WORD WORD", "Give the path and Wu-Palmer similarity of the nearest senses", 2, r.similarity)
	return cmd
}

func (r *thesaurusRun) senses(word string) (senses []*thesaurus.Synset, err error) {
	parts, as := thesaurus.Parts, ""
	if r.part != "" {
		parts, as = []thesaurus.Part{thesaurus.Part(r.part)}, " with --pos "+r.part
	}
	if senses, err = r.Senses(word, parts...); err == nil && len(senses) == 0 {
		err = fmt.Errorf("%q is not in WordNet%s", word, as)
	}
	return senses, err
}

// lister returns a command in which describe fills each sense's item, and gives its rows.
func (r *thesaurusRun) lister(what string, describe func(*senseItem) ([][]string, error)) func([]string) error {
	return func(words []string) error {
		items, rows := []*senseItem{}, [][]string{}
		for _, word := range words {
			senses, err := r.senses(word)
			if err != nil {
				return err
			}
			before := len(items)
			for _, sense := range senses {
				item := &senseItem{Query: word, Synset: sense}
				more, err := describe(item)
				if err != nil {
					return err
				}
				for _, row := range more {
					rows = append(rows, append([]string{word, sense.Name}[max(0, 2-len(words)):], row...))
				}
				if len(more) > 0 {
					items = append(items, item)
				}
			}
			if len(items) == before {
				r.note("WordNet has no %s of %q", what, word)
			}
		}
		if r.json {
			return r.printJSON(items)
		}
		r.printRows(rows)
		return nil
	}
}

func (r *thesaurusRun) synonyms(item *senseItem) ([][]string, error) {
	return [][]string{{strings.Join(item.Words, ", "), item.Gloss}}, nil
}

func (r *thesaurusRun) antonyms(item *senseItem) (rows [][]string, err error) {
	item.Antonyms, err = r.Antonyms(item.Synset)
	for _, pair := range item.Antonyms {
		rows = append(rows, []string{pair.Word, pair.Opposite})
	}
	return rows, err
}

func (r *thesaurusRun) hypernyms(item *senseItem) (rows [][]string, err error) {
	chains, err := r.Chains(item.Synset)
	for _, chain := range chains {
		var words []string
		for _, s := range chain {
			words = append(words, s.Words[0])
		}
		if len(chain) > 1 {
			item.Chains, rows = append(item.Chains, chain[1:]), append(rows, []string{strings.Join(words, " > ")})
		}
	}
	return rows, err
}

func (r *thesaurusRun) hyponyms(item *senseItem) (rows [][]string, err error) {
	if item.Hyponyms, err = r.Hyponyms(item.Synset); err == nil {
		item.Instances, err = r.Instances(item.Synset)
	}
	for _, s := range slices.Concat(item.Hyponyms, item.Instances) {
		rows = append(rows, []string{s.Name, strings.Join(s.Words, ", ")})
	}
	return rows, err
}

// similarity compares senses of one part of speech, if the words share any.
func (r *thesaurusRun) similarity(words []string) error {
	if len(words) != 2 {
		return usagef("a similarity takes two words, not %d; quote a word that has spaces", len(words))
	}
	these, err := r.senses(words[0])
	those, otherErr := r.senses(words[1])
	if err = cmp.Or(err, otherErr); err != nil {
		return err
	}
	var best struct {
		thesaurus.Similarity
		PathSenses     [2]string `json:"path_senses"`
		WuPalmerSenses [2]string `json:"wup_senses"`
	}
	shared := slices.ContainsFunc(these, func(a *thesaurus.Synset) bool {
		return slices.ContainsFunc(those, func(b *thesaurus.Synset) bool { return a.Part == b.Part })
	})
	for _, a := range these {
		for _, b := range those {
			if shared && a.Part != b.Part {
				continue
			}
			s, err := r.Similarity(a, b)
			if err != nil {
				return err
			}
			if s.Path > best.Path {
				best.Path, best.PathSenses = s.Path, [2]string{a.Name, b.Name}
			}
			if s.WuPalmer > best.WuPalmer {
				best.WuPalmer, best.WuPalmerSenses = s.WuPalmer, [2]string{a.Name, b.Name}
			}
		}
	}
	if r.json {
		return r.printJSON(best)
	}
	r.printRows([][]string{
		append([]string{"path", formatScore(best.Path)}, best.PathSenses[:]...),
		append([]string{"wu-palmer", formatScore(best.WuPalmer)}, best.WuPalmerSenses[:]...),
	})
	return nil
}
