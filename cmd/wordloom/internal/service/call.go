package service

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/wordloom/wordloom"
	"github.com/wordloom/wordloom/cmd/wordloom/internal/param"
	"github.com/wordloom/wordloom/internal/fileio"
	"github.com/wordloom/wordloom/option"
)

var operations = map[string]func(*call) error{
	"load": (*call).load, "open": (*call).open, "new": (*call).fromVectors, "train": (*call).train, "learn": (*call).learnTokenizer,
	"retrofit": (*call).retrofit, "save": (*call).save, "info": (*call).info, "vocabulary": (*call).vocabulary, "matrix": (*call).matrix,

	"similar": (*call).similar, "vectors": (*call).vectors, "similarity": (*call).similarity, "odd": (*call).odd, "axis": (*call).axis,
	"contexts": (*call).contexts, "next": (*call).next, "senses": (*call).senses, "neighbors": (*call).neighbors,

	"recommend": (*call).recommend, "recommendations": (*call).recommendations, "labels": (*call).labels, "where": (*call).where,

	"embed": (*call).embed, "tokens": (*call).tokens, "tokenize": (*call).tokenize, "words": (*call).words, "perplexity": (*call).perplexity,

	"index": (*call).index, "search": (*call).search,
	"classes": (*call).classes, "predict": (*call).predict, "probabilities": (*call).probabilities, "explain": (*call).explain,

	"align": (*call).align, "bias": (*call).bias, "plot_path": (*call).plotPath,
	"similar_records": (*call).similarRecords, "similarity_record": (*call).similarityRecord,

	"evaluate": (*call).evaluate, "compare": (*call).compare, "thesaurus": (*call).thesaurus,

	"plot": (*call).plot, "clusters": (*call).clusters, "explore": (*call).explore,
}

// call is one request, with its reply so far.
type call struct {
	*service
	*message
	ctx   context.Context
	reply *message
	asked bool // for data, which have not come yet
}

func (c *call) model() *wordloom.Model { return c.models[c.Models[0]] }

func (c *call) allModels() (models []*wordloom.Model) {
	for _, number := range c.Models {
		models = append(models, c.models[number])
	}
	return models
}

// result replies with a result as --json prints it.
func (c *call) result(result any, err error) error {
	c.reply.Result = result
	return err
}

// decode gives each keyword to the first of the requests that has its field.
func (c *call) decode(requests ...any) error {
	params := map[string]param.Param{}
	for _, request := range slices.Backward(requests) {
		maps.Copy(params, param.Of(request))
	}
	for _, keyword := range slices.Sorted(maps.Keys(c.Options)) {
		name, value := strings.TrimSuffix(keyword, "_"), c.Options[keyword] // Python reserves from and with
		p, known := params[name]
		if !known {
			return unknownKeyword(name, params)
		}
		if path, _ := value.(string); name == "output" && fileio.IsStdout(path) {
			return option.Errorf(name, "cannot be standard output here; name a file")
		}
		if err := p.Assign(value); err != nil {
			return err
		}
	}
	return nil
}

func unknownKeyword(name string, params map[string]param.Param) error {
	ours := param.Equivalent(name)
	switch _, known := params[ours]; {
	case known && ours == "kind":
		return option.Errorf(name, `is another tool's keyword; ours is kind="skipgram" or kind="cbow"`)
	case known:
		return option.Errorf(name, "is another tool's keyword; ours is `%s`", ours)
	}
	return option.Errorf(name, "is not a keyword here; choose from %s", strings.Join(slices.Sorted(maps.Keys(params)), ", "))
}

// tell passes on how a query was understood.
func (c *call) tell(u wordloom.Understood) {
	c.reply.Warnings = append(c.reply.Warnings, wordloom.Understood{Lost: u.Lost, Unknown: u.Unknown, Truncated: u.Truncated, Weighted: u.Weighted}.Notes()...)
	c.reply.Remarks = append(c.reply.Remarks, wordloom.Understood{Parts: u.Parts, Built: u.Built, Approximate: u.Approximate, Weighted: u.Weighted}.Notes()...)
}
