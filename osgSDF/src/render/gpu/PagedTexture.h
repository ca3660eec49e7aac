#pragma once

#include <osgSDF/src/bricks/BrickPages.h>

#include <osg/Texture2D>

namespace osgSDF {

/** A texture for all versions of some BrickPages. When it is applied, it uploads the bricks that differ. */
class PagedTexture : public osg::Texture2D::SubloadCallback
{
public:
    /** Sets the version that `texture` is to have. It makes a new texture if that is null or too small. */
    static void show(osg::ref_ptr<osg::Texture>& texture, const BrickPages& pages);

    bool textureObjectValid(const osg::Texture2D& /*texture*/, osg::State& /*state*/) const override { return true; }
    void load(const osg::Texture2D& texture, osg::State& state) const override;
    void subload(const osg::Texture2D& texture, osg::State& state) const override;

private:
    using Rows = std::vector<std::shared_ptr<const BrickPages::Row>>;

    Rows _wanted;
    mutable Rows _uploaded;
};

}
