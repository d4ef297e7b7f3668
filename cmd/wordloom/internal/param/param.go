// Package param sets the fields of a request from text. Flags and Python's
// keywords both go through it, and so take the same spellings.
package param

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/wordloom/wordloom"
	"github.com/wordloom/wordloom/option"
)

// Param is one field of a request. It is a [github.com/spf13/pflag.Value].
type Param struct {
	name  string
	value reflect.Value
}

// Of returns the fields of the request that a pointer leads to, by their names in JSON.
func Of(request any) map[string]Param {
	params := map[string]Param{}
	for field, value := range reflect.ValueOf(request).Elem().Fields() {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && name != "-" {
			params[name] = Param{name, value}
		}
	}
	return params
}

// zeroIsDefault lists the numbers that can be given as 0. For any other, the library
// would quietly take a 0 for the default.
var zeroIsDefault = []string{"seed", "min_pmi", "add_smoothing", "phrases"}

// Set parses text into the field. To a list it adds one entry.
func (p Param) Set(text string) error {
	if text == "" && !p.isList() {
		return option.Errorf(p.name, "is empty; give it a value, or leave it out")
	}
	if err := p.parse(text); err != nil {
		return option.Errorf(p.name, "is %q, but must be %v", text, err)
	}
	if p.needsPositive() && !p.isPositive() {
		return option.Errorf(p.name, "is %s, but must be above 0", text)
	}
	return nil
}

func (p Param) needsPositive() bool {
	return (p.value.CanInt() || p.value.CanFloat()) && !slices.Contains(zeroIsDefault, p.name) && words[p.name].text == ""
}

func (p Param) isPositive() bool {
	return p.value.CanInt() && p.value.Int() > 0 || p.value.CanFloat() && p.value.Float() > 0
}

func (p Param) isList() bool { return p.value.Kind() == reflect.Slice }

// parse fails with what the text must be.
func (p Param) parse(text string) (err error) {
	field := p.value
	if field.Kind() == reflect.Pointer {
		field.Set(reflect.New(field.Type().Elem()))
		field = field.Elem()
	}
	switch to := field.Addr().Interface().(type) {
	case *string:
		*to = text
	case *[]string:
		*to = append(*to, text)
	case *wordloom.Among:
		to.File = text
	case *bool:
		*to, err = strconv.ParseBool(text)
		return wanted(err, "true or false")
	case *int:
		*to, err = parseInt(text, words[p.name])
	case *uint64:
		*to, err = strconv.ParseUint(text, 10, 64)
		return wanted(err, "a whole number from 0")
	case *float64:
		*to, err = strconv.ParseFloat(text, 64)
		return wanted(err, "a number")
	case *int64:
		*to, err = parseSize(text)
	case *time.Duration:
		*to, err = parseDuration(text)
	case *[]float32:
		*to, err = parseVector(text)
	case *[][2]string:
		pair, err := parsePair(text)
		*to = append(*to, pair)
		return err
	default:
		panic("param: no spelling for a " + field.Type().String())
	}
	return err
}

func wanted(err error, what string) error {
	if err != nil {
		return errors.New(what)
	}
	return nil
}

// String is empty for a field that is not set.
func (p Param) String() string {
	if p.value.IsZero() {
		return ""
	}
	return fmt.Sprint(reflect.Indirect(p.value))
}

// Type names what the field takes, for help.
func (p Param) Type() string {
	switch p.value.Interface().(type) {
	case bool, *bool:
		return "bool"
	case int, *int, uint64:
		return "int"
	case float64, *float64:
		return "float"
	case int64:
		return "size"
	case time.Duration:
		return "time"
	default:
		return "string"
	}
}
