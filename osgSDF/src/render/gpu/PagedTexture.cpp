#include <osgSDF/src/render/gpu/PagedTexture.h>

namespace osgSDF {

void PagedTexture::show(osg::ref_ptr<osg::Texture>& texture, const BrickPages& pages)
{
    const auto rows = static_cast<int>(pages.rows.size());
    if (!texture || texture->getTextureHeight() < rows)
    {
        const osg::ref_ptr<osg::Texture2D> made = new osg::Texture2D;
        // One that has to grow belongs to a Grid that is being edited, so it gets room to spare.
        made->setTextureSize(bricksPerRow * texelsPerBrick,
                             std::min<int>(texture ? 2 * rows : rows + rows / 8, maxBricks / bricksPerRow));
        made->setInternalFormat(GL_RG32F);
        made->setFilter(osg::Texture::MIN_FILTER, osg::Texture::LINEAR);
        made->setWrap(osg::Texture::WRAP_S, osg::Texture::REPEAT);
        made->setWrap(osg::Texture::WRAP_T, osg::Texture::REPEAT);
        made->setSubloadCallback(new PagedTexture);
        texture = made;
    }
    auto& own = static_cast<PagedTexture&>(*static_cast<osg::Texture2D&>(*texture).getSubloadCallback());
    if (own._wanted != pages.rows)
        own._wanted = pages.rows;
}

void PagedTexture::load(const osg::Texture2D& texture, osg::State& state) const
{
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RG32F, texture.getTextureWidth(), texture.getTextureHeight(), 0, GL_RG, GL_FLOAT,
                 nullptr);
    _uploaded.clear();
    subload(texture, state);
}

void PagedTexture::subload(const osg::Texture2D& /*texture*/, osg::State& /*state*/) const
{
    _uploaded.resize(_wanted.size());
    std::vector<float> run;
    for (std::size_t row = 0; row < _wanted.size(); ++row)
    {
        if (_uploaded[row] == _wanted[row])
            continue;
        for (int column = 0; column <= bricksPerRow; ++column)
        {
            const BrickPages::Brick* brick = column < bricksPerRow ? (*_wanted[row])[column].get() : nullptr;
            if (brick && !(_uploaded[row] && (*_uploaded[row])[column].get() == brick))
                run.insert(run.end(), brick->begin(), brick->end());
            else if (const auto width = static_cast<int>(run.size() / 2); width > 0)
            {
                glTexSubImage2D(GL_TEXTURE_2D, 0, column * texelsPerBrick - width, static_cast<int>(row), width, 1,
                                GL_RG, GL_FLOAT, run.data());
                run.clear();
            }
        }
        _uploaded[row] = _wanted[row];
    }
}

}
