#pragma once

#include <osgSDF/Shapes>

// Generated shapes. Each is about 2 across, around the origin, and the same on every run.

namespace bench {

/** Branching chains of blended atoms. More atoms are smaller, so that any count covers much the same pixels. */
osg::ref_ptr<osgSDF::Union> molecule(unsigned atoms);
/** A cubic lattice of blended struts, with `cells` to a side. */
osg::ref_ptr<osgSDF::Union> lattice(unsigned cells);
/** A block whose top has been milled with a ball, and drilled. */
osg::ref_ptr<osgSDF::Subtract> milledBlock(unsigned cuts);
/** A bearing bracket of six parts. */
osg::ref_ptr<osgSDF::Shape> bracket();

}
