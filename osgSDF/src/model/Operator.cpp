// A tree can be thousands of levels deep, so nothing here recurses.

#include <osgSDF/src/model/ShapeAccess.h>

#include <osg/Notify>

#include <unordered_map>

namespace osgSDF {

Operator::Operator(const Operator& other, const osg::CopyOp& copyop) : Shape(other, copyop)
{
    const std::lock_guard lock(ShapeAccess::linkMutex());
    _links.reserve(other._links.size());
    for (const Link& original : other._links)
        _links.push_back(link(*original.child));
    if (copyop.getCopyFlags() & osg::CopyOp::DEEP_COPY_SHAPES)
        cloneDescendants(other,
                         osg::CopyOp(copyop.getCopyFlags() & ~osg::CopyOp::CopyFlags(osg::CopyOp::DEEP_COPY_SHAPES)));
}

Operator::~Operator()
{
    // Descendants that die with this shape lose their children first, so that their destructors do not nest.
    std::vector<osg::ref_ptr<Shape>> orphans;
    const auto disown = [&](Operator& parent) {
        const std::lock_guard lock(ShapeAccess::linkMutex());
        for (const Link& old : parent._links)
        {
            unlink(old);
            orphans.push_back(old.child);
        }
        parent._links.clear();
    };
    disown(*this);
    while (!orphans.empty())
    {
        const osg::ref_ptr<Shape> orphan = orphans.back();
        orphans.pop_back();
        if (orphan->referenceCount() == 1 && orphan->asOperator())
            disown(*orphan->asOperator());
    }
}

bool Operator::insertChild(unsigned index, Shape* child)
{
    const std::lock_guard lock(ShapeAccess::linkMutex());
    const bool isFull = _links.size() == typeOf(*this).mostChildren();
    if (isFull)
        OSG_WARN << "osgSDF: " << className() << " takes " << (_links.size() == 1 ? "one child" : "two children")
                 << ". Put more in a Union." << std::endl;
    if (isFull || !accepts(child))
        return false;
    index = std::min(index, getNumChildren());
    _links.push_back(link(*child));
    std::rotate(_links.begin() + index, _links.end() - 1, _links.end());
    noteChild(*child);
    ShapeEdit edit{ShapeEdit::Kind::Other, nullptr, this};
    if (const Shape* previous = index > 0 ? getChild(index - 1) : nullptr; previous && isOneFormula(*child))
        edit = {ShapeEdit::Kind::Added, child, this, previous, haveSameColor(*child, *previous)};
    ShapeAccess::notify(*this, edit);
    return true;
}

bool Operator::setChild(unsigned index, Shape* child)
{
    const std::lock_guard lock(ShapeAccess::linkMutex());
    if (index >= _links.size() || !accepts(child))
        return false;
    unlink(_links[index]);
    _links[index] = link(*child);
    noteChild(*child);
    lowerLevels();
    ShapeAccess::notify(*this, {ShapeEdit::Kind::Other, nullptr, this});
    return true;
}

bool Operator::removeChild(const Shape* child)
{
    const auto found = std::find_if(_links.begin(), _links.end(), [&](const Link& own) { return own.child == child; });
    return removeChildren(static_cast<unsigned>(found - _links.begin()), 1);
}

bool Operator::removeChildren(unsigned index, unsigned count)
{
    if (index >= _links.size() || count == 0)
        return false;
    const std::lock_guard lock(ShapeAccess::linkMutex());
    const auto first = _links.begin() + index;
    const auto last = first + std::min(count, getNumChildren() - index);
    const osg::ref_ptr<const Shape> only = last - first == 1 && isOneFormula(*first->child) ? first->child : nullptr;
    std::for_each(first, last, unlink);
    _links.erase(std::rotate(first, last, _links.end()), _links.end());
    lowerLevels();
    ShapeAccess::notify(*this, {only ? ShapeEdit::Kind::Removed : ShapeEdit::Kind::Other, only.get(), this});
    return true;
}

bool Operator::accepts(const Shape* child) const
{
    const auto refuse = [&](const std::string& reason) {
        OSG_WARN << "osgSDF: " << className() << " refuses a child: " << reason << "." << std::endl;
        return false;
    };
    if (!child)
        return refuse("it is null");
    // Whatever is above this shape has more levels than it, so a lower child neither closes a cycle nor adds depth.
    if (child->_levels < _levels)
        return true;

    std::vector<const Shape*> ancestors;
    ShapeAccess::forSelfAndAncestors(*this, [&](const Shape& shape) { ancestors.push_back(&shape); });
    if (std::find(ancestors.begin(), ancestors.end(), child) != ancestors.end())
        return refuse("a shape cannot contain itself");
    if (ancestors.size() + child->_levels <= maxLevels)
        return true;

    std::sort(ancestors.begin(), ancestors.end(), [](auto* a, auto* b) { return a->_levels < b->_levels; });
    std::unordered_map<const Shape*, unsigned> levels{{this, child->_levels + 1}};
    for (const Shape* shape : ancestors)
    {
        const unsigned own = levels[shape];
        if (own > maxLevels)
            return refuse("shapes nest at most " + std::to_string(maxLevels) + " levels deep");
        for (const Operator* parent : shape->_parents)
            levels[parent] = std::max(levels[parent], own + 1);
    }
    return true;
}

void Operator::noteChild(const Shape& child)
{
    raiseLevels(child._levels + 1);
    if (ShapeAccess::mayHaveTerms(child))
        ShapeAccess::noteTerms(*this);
    if (!_mayHoldComplex && ShapeAccess::mayHaveComplex(child))
        ShapeAccess::forSelfAndAncestors(*this,
                                         [](const Shape& shape) { const_cast<Shape&>(shape)._mayHoldComplex = true; });
}

void Operator::raiseLevels(unsigned least)
{
    if (_levels >= least)
        return;
    _levels = least;
    for (std::vector<Operator*> pending{this}; !pending.empty();)
    {
        const Operator& current = *pending.back();
        pending.pop_back();
        for (Operator* parent : current._parents)
            if (std::exchange(parent->_levels, std::max(parent->_levels, current._levels + 1)) <= current._levels)
                pending.push_back(parent);
    }
}

void Operator::lowerLevels()
{
    for (std::vector<Operator*> pending{this}; !pending.empty();)
    {
        Operator& current = *pending.back();
        pending.pop_back();
        unsigned levels = 1;
        for (std::size_t i = 0; i < current._links.size() && levels < current._levels; ++i)
            levels = std::max(levels, current._links[i].child->_levels + 1);
        if (std::exchange(current._levels, levels) != levels)
            pending.insert(pending.end(), current._parents.begin(), current._parents.end());
    }
}

void Operator::cloneDescendants(const Operator& original, const osg::CopyOp& copyop)
{
    // A shape or an attribute that was shared inside the original is shared inside the copy.
    std::unordered_map<const Shape*, osg::ref_ptr<Shape>> copies;
    std::unordered_map<const Material*, Material*> materials{{original.getMaterial(), getMaterial()}};
    std::unordered_map<const Medium*, Medium*> media{{original.getMedium(), getMedium()}};
    for (std::vector<Operator*> pending{this}; !pending.empty();)
    {
        Operator& parent = *pending.back();
        pending.pop_back();
        for (Link& own : parent._links)
        {
            osg::ref_ptr<Shape>& copy = copies[own.child.get()];
            if (!copy)
            {
                copy = static_cast<Shape*>(own.child->clone(copyop));
                if (const auto [first, isNew] = materials.try_emplace(own.child->getMaterial(), copy->getMaterial());
                    !isNew)
                    copy->setMaterial(first->second);
                if (const auto [first, isNew] = media.try_emplace(own.child->getMedium(), copy->getMedium()); !isNew)
                    copy->setMedium(first->second);
                if (copy->asOperator())
                    pending.push_back(copy->asOperator());
            }
            unlink(own);
            own = parent.link(*copy);
        }
    }
}

}
