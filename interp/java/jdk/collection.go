package jdk

import (
	"slices"

	"github.com/jobscript/jobscript/interp/java/lang"
)

var (
	iteratorClass    = lang.Declare("java.util.Iterator<E>")
	enumerationClass = lang.Declare("java.util.Enumeration<E>")
	comparatorClass  = lang.DeclareImmutable("java.util.Comparator<T>")
)

// collection is java.util.Collection.
type collection interface {
	lang.Iterable
	size() int
	contains(item lang.Object) bool
	add(item lang.Object) bool
	remove(item lang.Object) bool
	removeIf(doomed func(lang.Object) bool) bool
	iterator() *iterator
}

func collectionOf(o lang.Object) collection {
	if list, ok := o.(*lang.List); ok {
		return listCollection{list}
	}
	return lang.Cast[*mapView](o)
}

// itemsOf returns a new slice.
func itemsOf(c lang.Iterable) []lang.Object { return slices.Collect(c.All()) }

func withoutNulls(items []lang.Object) []lang.Object {
	for _, item := range items {
		lang.Cast[notNull](item)
	}
	return items
}

func containsAll(c collection, items lang.Iterable) bool {
	return !slices.ContainsFunc(itemsOf(items), func(item lang.Object) bool { return !c.contains(item) })
}

func addAll(to lang.Object, items lang.Iterable) (changed bool) {
	c := collectionOf(to)
	for _, item := range itemsOf(items) {
		changed = c.add(item) || changed
	}
	return changed
}

// iterator is an Iterator or an Enumeration.
type iterator struct {
	hasNext   func() bool
	advance   func() lang.Object
	remove    func()
	removable bool
}

func (*iterator) JavaClass() *lang.Class { return iteratorClass }

func (it *iterator) next() lang.Object {
	if !it.hasNext() {
		throwBare(NoSuchElement)
	}
	it.removable = true
	return it.advance()
}

type enumeration struct{ *iterator }

func (enumeration) JavaClass() *lang.Class { return enumerationClass }

type comparator struct{ compare func(a, b lang.Object) int32 }

func (*comparator) JavaClass() *lang.Class { return comparatorClass }

func (c *comparator) reversed() *comparator {
	return &comparator{func(a, b lang.Object) int32 { return c.compare(b, a) }}
}

var naturalOrder = &comparator{lang.Compare}

func orderOrNatural(order lang.Object) *comparator {
	if order == nil {
		return naturalOrder
	}
	return lang.Cast[*comparator](order)
}

func sortItems(items []lang.Object, order lang.Object) {
	compare := orderOrNatural(order).compare
	slices.SortStableFunc(items, func(a, b lang.Object) int { return int(compare(a, b)) })
}

// searchItems is binarySearch. It probes in Java's order, which decides between equal items.
func searchItems(items []lang.Object, wanted lang.Object) int32 {
	low, high := int32(0), int32(len(items)-1)
	for low <= high {
		middle := low + (high-low)/2
		switch order := lang.Compare(items[middle], wanted); {
		case order < 0:
			low = middle + 1
		case order > 0:
			high = middle - 1
		default:
			return middle
		}
	}
	return -low - 1
}

func init() {
	lang.IterableClass.Define(func(m *lang.Members) {
		m.Method("Iterator<E> iterator()", lang.Fn1(func(c notNull) *iterator { return collectionOf(c).iterator() }))
	})
	lang.CollectionClass.Define(defineCollection)
	iteratorClass.Define(func(m *lang.Members) {
		m.Method("boolean hasNext()", lang.Fn1(func(it *iterator) bool { return it.hasNext() }))
		m.Method("E next()", lang.Fn1((*iterator).next))
		m.Method("void remove()", lang.Do1(func(_ *lang.Env, it *iterator) {
			if !it.removable {
				throwBare(lang.IllegalState)
			}
			it.removable = false
			it.remove()
		}))
	})
	enumerationClass.Define(func(m *lang.Members) {
		m.Method("boolean hasMoreElements()", lang.Fn1(func(e enumeration) bool { return e.hasNext() }))
		m.Method("E nextElement()", lang.Fn1(enumeration.next))
	})
	comparatorClass.Define(func(m *lang.Members) {
		m.Static("Comparator<T> naturalOrder()", lang.Fn0(func() *comparator { return naturalOrder }))
		m.Static("Comparator<T> reverseOrder()", lang.Fn0(naturalOrder.reversed))
		m.Method("Comparator<T> reversed()", lang.Fn1((*comparator).reversed))
		m.Method("int compare(T a, T b)", lang.Fn3(func(c *comparator, a, b lang.Object) int32 { return c.compare(a, b) }))
	})
	lang.Declare("java.util.Collections").Define(defineCollections)
}

func toArray(c lang.Iterable, target *lang.Array) *lang.Array {
	items := itemsOf(c)
	if len(target.Items) < len(items) {
		target = &lang.Array{Elem: target.Elem, Items: make([]lang.Object, len(items))}
	}
	for _, item := range items {
		if !lang.TypeOf(item).SubtypeOf(target.Elem) {
			lang.Throw(arrayStore, "%s", lang.RuntimeName(lang.TypeOf(item)))
		}
	}
	copy(target.Items, append(items, nil))
	return target
}

func defineCollection(m *lang.Members) {
	m.Method("int size()", lang.Fn1(func(c notNull) int32 { return int32(collectionOf(c).size()) })).ReadOnly().Describe("The number of items.")
	m.Method("boolean isEmpty()", lang.Fn1(func(c notNull) bool { return collectionOf(c).size() == 0 })).ReadOnly()
	m.Method("boolean contains(Object item)", lang.Fn2(func(c notNull, item lang.Object) bool { return collectionOf(c).contains(item) })).
		ReadOnly().Describe("Whether an equal item is present.")
	m.Method("boolean containsAll(Collection items)", lang.Fn2(func(c notNull, items lang.Iterable) bool { return containsAll(collectionOf(c), items) })).ReadOnly()
	m.Method("Object[] toArray()", lang.Fn1(func(c lang.Iterable) *lang.Array { return &lang.Array{Elem: lang.ObjectType, Items: itemsOf(c)} })).ReadOnly()
	m.Method("T[] toArray(T[] target)", lang.Fn2(toArray))
	m.Method("boolean add(E item)", lang.Fn2(func(c notNull, item lang.Object) bool { return collectionOf(c).add(item) })).Describe("Adds an item.")
	m.Method("boolean addAll(Collection<E> items)", lang.Fn2(addAll))
	m.Method("boolean remove(Object item)", lang.Fn2(func(c notNull, item lang.Object) bool { return collectionOf(c).remove(item) }))
	m.Method("boolean removeAll(Collection items)", lang.Fn2(func(c, items notNull) bool { return collectionOf(c).removeIf(collectionOf(items).contains) }))
	m.Method("boolean retainAll(Collection items)", lang.Fn2(func(c, items notNull) bool {
		return collectionOf(c).removeIf(func(item lang.Object) bool { return !collectionOf(items).contains(item) })
	}))
	m.Method("void clear()", lang.Do1(func(_ *lang.Env, c notNull) { collectionOf(c).removeIf(func(lang.Object) bool { return true }) }))
}

func extremeItem(items lang.Iterable, order *comparator) lang.Object {
	all := itemsOf(items)
	if len(all) == 0 {
		throwBare(NoSuchElement)
	}
	return slices.MaxFunc(all, func(a, b lang.Object) int { return int(order.compare(a, b)) })
}

func shuffle(l *lang.List, r *random) {
	items := settable(l).Items
	for i := int32(len(items)); i > 1; i-- {
		j := r.below(i)
		items[i-1], items[j] = items[j], items[i-1]
	}
}

func defineCollections(m *lang.Members) {
	for signature, impl := range map[string]lang.Impl{
		"void sort(List<T> list)":                          lang.Do1(func(_ *lang.Env, l *lang.List) { sortItems(settable(l).Items, nil) }),
		"void sort(List<T> list, Comparator<T> order)":     lang.Do2(func(_ *lang.Env, l *lang.List, order lang.Object) { sortItems(settable(l).Items, order) }),
		"void reverse(List list)":                          lang.Do1(func(_ *lang.Env, l *lang.List) { slices.Reverse(settable(l).Items) }),
		"void shuffle(List list, Random random)":           lang.Do2(func(_ *lang.Env, l *lang.List, r *random) { shuffle(l, r) }),
		"boolean addAll(Collection<T> target, T... items)": lang.Fn2(addAll),
		"void swap(List list, int i, int j)": lang.Do3(func(_ *lang.Env, l *lang.List, i, j int32) {
			a, b := itemAt(settable(l), i), itemAt(l, j)
			*a, *b = *b, *a
		}),
	} {
		m.Static(signature, impl).With(lang.Mutates)
	}
	m.Static("void shuffle(List list)", lang.Do1(func(_ *lang.Env, l *lang.List) { shuffle(l, unseededRandom()) })).With(lang.Mutates | lang.Volatile)
	m.Static("T max(Collection<T> items)", lang.Fn1(func(items lang.Iterable) lang.Object { return extremeItem(items, naturalOrder) }))
	m.Static("T min(Collection<T> items)", lang.Fn1(func(items lang.Iterable) lang.Object { return extremeItem(items, naturalOrder.reversed()) }))
	m.Static("T max(Collection<T> items, Comparator<T> order)", lang.Fn2(extremeItem))
	m.Static("T min(Collection<T> items, Comparator<T> order)", lang.Fn2(func(items lang.Iterable, order *comparator) lang.Object { return extremeItem(items, order.reversed()) }))
	m.Static("int binarySearch(List<T> list, T item)", lang.Fn2(func(l *lang.List, item lang.Object) int32 { return searchItems(l.Items, item) }))
	m.Static("int frequency(Collection items, Object item)", lang.Fn2(func(items lang.Iterable, wanted lang.Object) int32 {
		return int32(len(slices.DeleteFunc(itemsOf(items), func(item lang.Object) bool { return !lang.Equals(wanted, item) })))
	}))
	m.Static("boolean disjoint(Collection a, Collection b)", lang.Fn2(func(a lang.Iterable, b notNull) bool {
		return !slices.ContainsFunc(itemsOf(a), collectionOf(b).contains)
	}))
	m.Static("Comparator<T> reverseOrder()", lang.Fn0(naturalOrder.reversed))
	m.Static("Comparator<T> reverseOrder(Comparator<T> order)", lang.Fn1(func(order lang.Object) *comparator { return orderOrNatural(order).reversed() }))
	defineCollectionMakers(m)
}

func defineCollectionMakers(m *lang.Members) {
	m.Static("List<T> emptyList()", lang.Fn0(func() *lang.List { return frozenList(nil) }))
	m.Static("Set<T> emptySet()", lang.Fn0(func() *mapView { return frozenSet(nil) }))
	m.Static("Map<K,V> emptyMap()", lang.Fn0(func() lang.Map { return frozenMap{NewHashMap()} }))
	m.Static("List<T> singletonList(T item)", lang.Fn1(func(item lang.Object) *lang.List { return frozenList([]lang.Object{item}) }))
	m.Static("Set<T> singleton(T item)", lang.Fn1(func(item lang.Object) *mapView { return frozenSet([]lang.Object{item}) }))
	m.Static("Map<K,V> singletonMap(K key, V value)", lang.Fn2(func(key, value lang.Object) lang.Map {
		single := NewHashMap()
		single.Put(key, value)
		return frozenMap{single}
	}))
	m.Static("List<T> nCopies(int count, T item)", lang.Fn2(func(count int32, item lang.Object) *lang.List {
		if count < 0 {
			lang.Throw(lang.IllegalArgument, "List length = %d", count)
		}
		return frozenList(slices.Repeat([]lang.Object{retained(item)}, int(count)))
	}))
	m.Static("List<T> unmodifiableList(List<T> list)", lang.Fn1(func(l *lang.List) *lang.List { return &lang.List{Items: l.Items, Fixed: true, Frozen: true} })).
		Describe("A list that cannot be changed. Unlike Java's, it does not grow or shrink with the original.")
	m.Static("Set<T> unmodifiableSet(Set<T> set)", lang.Fn1(func(v *mapView) *mapView { return viewOf(frozenMap{v.of}, v.part) }))
	m.Static("Map<K,V> unmodifiableMap(Map<K,V> map)", lang.Fn1(func(m lang.Map) lang.Map { return frozenMap{m} }))
	m.Static("Map<K,V> synchronizedMap(Map<K,V> map)", lang.Fn1(itself[lang.Map]))
	m.Static("Set<T> synchronizedSet(Set<T> set)", lang.Fn1(itself[*mapView]))
	m.Static("ArrayList<T> list(Enumeration<T> items)", lang.Fn1(func(e enumeration) *lang.List {
		list := &lang.List{}
		for e.hasNext() {
			list.Items = append(list.Items, e.next())
		}
		return list
	}))
}
