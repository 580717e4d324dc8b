package config

import (
	"encoding"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/alecthomas/kong"
)

// A kind is a type of TOML value, worded for messages.
type kind string

const (
	aString kind = "a string"
	aNumber kind = "a number"
	aBool   kind = "a boolean"
	aList   kind = "a list"
	aTable  kind = "a table"
	aDate   kind = "a date or time"
)

func kindOf(value any) kind {
	switch value.(type) {
	case string:
		return aString
	case int64, float64:
		return aNumber
	case bool:
		return aBool
	case []any:
		return aList
	case map[string]any:
		return aTable
	}
	return aDate
}

// flagValue turns a TOML value into one that kong is known to accept for the flag.
// Relative paths start at dir.
func flagValue(flag *kong.Flag, value any, dir string) (any, error) {
	converted, err := convert(flag, value, dir)
	if err != nil {
		return nil, err
	}
	// The value is decoded here only to check it. Kong would report a bad value later, but without its file and line.
	decoded := reflect.New(flag.Target.Type()).Elem()
	if decoded.Kind() == reflect.Pointer {
		decoded.Set(reflect.New(decoded.Type().Elem()))
	}
	scan := kong.Scan().PushTyped(converted, kong.FlagValueToken)
	if err := flag.Mapper.Decode(&kong.DecodeContext{Value: flag.Value, Scan: scan}, decoded); err != nil {
		return nil, fmt.Errorf("%s: %w", flag.Name, err)
	}
	return converted, checkEnum(flag, reflect.Indirect(decoded))
}

// convert returns a TOML value in the form that kong expects from a resolver: one string, or a list of strings.
func convert(flag *kong.Flag, value any, dir string) (any, error) {
	typ := flag.Target.Type()
	if typ.Kind() == reflect.Pointer {
		typ = typ.Elem()
	}
	repeatable := typ.Kind() == reflect.Slice && !parsesItself(typ)
	takesList := typ.Kind() == reflect.Slice || flag.Tag.Has("sep")
	if repeatable {
		typ = typ.Elem()
	}
	list, isList := value.([]any)
	if !isList || !takesList {
		return argument(flag, typ, value, dir)
	}
	texts, items := make([]string, len(list)), make([]any, len(list))
	for i, item := range list {
		text, err := argument(flag, typ, item, dir)
		if err != nil {
			return nil, err
		}
		texts[i], items[i] = text, text
	}
	// The items are passed as a list where kong can decode them as JSON strings. Joining them would split a glob that holds a
	// comma.
	if repeatable && (typ.Kind() == reflect.String || parsesItself(typ)) {
		return items, nil
	}
	return strings.Join(texts, ","), nil
}

// argument returns one value as it would be written on the command line.
func argument(flag *kong.Flag, typ reflect.Type, value any, dir string) (string, error) {
	if kinds := acceptedKinds(typ); !slices.Contains(kinds, kindOf(value)) {
		return "", fmt.Errorf("%s takes %s, not %s", flag.Name, kinds[0], kindOf(value))
	}
	switch v := value.(type) {
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64), nil
	case string:
		if slices.Contains([]string{"path", "existingfile", "existingdir"}, flag.Tag.Type) {
			return anchor(v, dir), nil
		}
	}
	return fmt.Sprint(value), nil
}

// acceptedKinds returns the kinds of TOML value that may set a flag of the given type. Error messages name the first.
func acceptedKinds(typ reflect.Type) []kind {
	zero := reflect.Zero(typ)
	isNumber := zero.CanInt() || zero.CanUint() || zero.CanFloat()
	switch {
	case typ.Kind() == reflect.Bool:
		return []kind{aBool}
	case typ == reflect.TypeFor[time.Duration]():
		return []kind{aString}
	case isNumber && parsesItself(typ):
		return []kind{aNumber, aString}
	case isNumber:
		return []kind{aNumber}
	case typ.Kind() == reflect.String:
		return []kind{aString}
	}
	return []kind{aString, aNumber}
}

func parsesItself(typ reflect.Type) bool {
	pointer := reflect.PointerTo(typ)
	return pointer.Implements(reflect.TypeFor[encoding.TextUnmarshaler]()) || pointer.Implements(reflect.TypeFor[kong.MapperValue]())
}

// anchor makes a relative path start at dir, the directory of gomut.toml. It leaves "-", which means standard input, as it is.
func anchor(path, dir string) string {
	switch {
	case path == "" || path == "-":
		return path
	case filepath.IsAbs(path) || strings.HasPrefix(path, "~/"):
		return kong.ExpandPath(path)
	}
	return filepath.Join(dir, path)
}

func checkEnum(flag *kong.Flag, value reflect.Value) error {
	if flag.Enum == "" {
		return nil
	}
	if value.Kind() == reflect.Slice {
		for _, item := range value.Seq2() {
			if err := checkEnum(flag, item); err != nil {
				return err
			}
		}
		return nil
	}
	choices := flag.EnumSlice()
	if word := fmt.Sprint(value); !slices.Contains(choices, word) {
		return fmt.Errorf("%s must be one of %s, not %q; the nearest is %q", flag.Name, strings.Join(choices, ", "), word, nearest(word, choices))
	}
	return nil
}
